#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "common/text_io.h"

namespace hybrid_mt {

namespace nb = nanobind;
using namespace nb::literals;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// Hands text to a Python callable that takes bytes. Safe to call without the GIL.
struct TextWriter {
  TextSink sink;
};

void bind_common(nb::module_& module);
void bind_text(nb::module_& module);
void bind_alignment(nb::module_& module);
void bind_lm(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_table_combination(nb::module_& module);
void bind_nnjm(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_drafts(nb::module_& module);
void bind_terms(nb::module_& module);
void bind_constraints(nb::module_& module);
void bind_search(nb::module_& module);
void bind_moses(nb::module_& module);
void bind_selection(nb::module_& module);
void bind_cleaning(nb::module_& module);

}  // namespace hybrid_mt
