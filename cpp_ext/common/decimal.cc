#include "common/decimal.h"

#include <locale.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace hybrid_mt {

#ifdef __cpp_lib_to_chars

bool parse_decimal(std::string_view field, double& value) {
  const char* end = field.data() + field.size();
  const auto result = std::from_chars(field.data(), end, value);
  return result.ec == std::errc() && result.ptr == end;
}

#else  // Before version 20, libc++ has from_chars only for integers.

bool parse_decimal(std::string_view field, double& value) {
  static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
  if (field.empty() || field[0] == '+' || field[0] <= ' ') return false;
  if (field.find_first_of("xX") != field.npos) return false;
  const std::string text(field);
  char* end;
  errno = 0;
  value = strtod_l(text.c_str(), &end, kPlain);
  // strtod also reports a subnormal number as out of range.
  return end == text.c_str() + text.size() && !(errno == ERANGE && (!value || std::isinf(value)));
}

#endif

}  // namespace hybrid_mt
