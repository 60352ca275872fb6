#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <optional>

#include "bindings/bindings.h"
#include "text/casing.h"
#include "text/detokenizer.h"
#include "text/escaping.h"
#include "text/protected.h"
#include "text/replacer.h"
#include "text/tokenizer.h"

namespace hybrid_mt {
namespace {

using namespace text;

// An ordinary sentence takes less time than handing the GIL to another thread and back.
class WithoutGilIfLong {
 public:
  explicit WithoutGilIfLong(std::string_view line) {
    if (line.size() > 10'000) release_.emplace();
  }

 private:
  std::optional<nb::gil_scoped_release> release_;
};

template <class Self, auto function>
std::string on_line(const Self& self, std::string_view line) {
  const WithoutGilIfLong guard(line);
  return std::invoke(function, self, line);
}

std::vector<std::string> protected_pieces(std::string_view line, bool tokenised) {
  const WithoutGilIfLong guard(line);
  std::vector<std::string> pieces;
  if (tokenised) {
    for (const std::string_view piece : split_protected_tokens(line)) pieces.emplace_back(piece);
  } else {
    const Text raw = from_utf8(line);
    for (const TextView piece : split_protected(raw)) pieces.push_back(to_utf8(piece));
  }
  return pieces;
}

}  // namespace

void bind_text(nb::module_& module) {
  module.def("is_protected", &is_protected, "token"_a);
  module.def("split_protected", &protected_pieces, "line"_a, "tokenised"_a,
             "Ordinary pieces, at even positions, and the protected tokens between them.");
  module.def("may_be_east_asian", &may_be_east_asian, "text"_a);
  module.def("escape_again", &escape_again, "line"_a);
  module.def(
      "escape_token",
      [](std::string_view token) {
        std::string escaped;
        append_token(escaped, from_utf8(token));
        return escaped;
      },
      "token"_a);
  module.def(
      "unescape_token", [](std::string_view token) { return to_utf8(unescape(token)); }, "token"_a);

  nb::class_<Alphabet>(module, "Alphabet")
      .def(nb::init<const Alphabet::Ranges&, const Alphabet::CaseMap&, const Alphabet::CaseMap&>(),
           "classes"_a, "lower"_a, "capital"_a)
      .def("lowercase", &on_line<Alphabet, &lowercase>, "tokens"_a)
      .def("detruecase", &on_line<Alphabet, &detruecase>, "tokens"_a)
      .def("learn_casing", &learn_casing, "lines"_a, WithoutGil())
      .def(
          "detokenise",
          [](const Alphabet& alphabet, std::string_view language, std::string_view tokens) {
            const WithoutGilIfLong guard(tokens);
            return detokenise(alphabet, language, tokens);
          },
          "language"_a, "tokens"_a);

  nb::class_<Replacer>(module, "Replacer")
      .def(nb::init<const std::map<std::string, std::string>&>(), "replacements"_a)
      .def("replace", &Replacer::replace, "line"_a, "tokenised"_a);

  nb::class_<Tokenizer>(module, "Tokenizer")
      .def(nb::init<std::shared_ptr<Alphabet>, std::string, const std::vector<std::string>&,
                    const std::vector<std::string>&>(),
           "alphabet"_a, "language"_a, "prefixes"_a, "number_prefixes"_a)
      .def("tokenise", &on_line<Tokenizer, &Tokenizer::tokenise>, "line"_a)
      .def("tokenise_unprotected", &on_line<Tokenizer, &Tokenizer::tokenise_unprotected>, "line"_a);

  nb::class_<Truecaser>(module, "Truecaser")
      .def(nb::init<std::shared_ptr<Alphabet>, std::string_view>(), "alphabet"_a, "model"_a)
      .def("truecase", &on_line<Truecaser, &Truecaser::truecase>, "tokens"_a);
}

}  // namespace hybrid_mt
