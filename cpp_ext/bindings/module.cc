#include <cstring>
#include <system_error>

#include "bindings/bindings.h"
#include "common/error.h"

namespace hybrid_mt {
namespace {

void translate_exception(const std::exception_ptr& exception, void*) {
  try {
    std::rethrow_exception(exception);
  } catch (const InputError& error) {
    // A message may quote bytes from a damaged file.
    const auto message =
        nb::steal(PyUnicode_DecodeUTF8(error.what(), std::strlen(error.what()), "replace"));
    PyErr_SetObject(nb::module_::import_("hybrid_mt.errors").attr("InputError").ptr(),
                    message.ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()).ptr());
  }
}

}  // namespace
}  // namespace hybrid_mt

NB_MODULE(_native, module) {
  using namespace hybrid_mt;
  nb::register_exception_translator(translate_exception);
  nb::set_leak_warnings(false);  // A daemon thread may still hold a model at exit.
  bind_common(module);
  bind_text(module);
  bind_alignment(module);
  bind_lm(module);
  bind_tables(module);
  bind_table_combination(module);
  bind_nnjm(module);
  bind_memory(module);
  bind_drafts(module);
  bind_terms(module);
  bind_constraints(module);
  bind_search(module);
  bind_moses(module);
  bind_selection(module);
  bind_cleaning(module);
}
