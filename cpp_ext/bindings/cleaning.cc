#include <nanobind/stl/array.h>

#include <cstring>

#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "cleaning/lexicon.h"
#include "cleaning/overlap.h"
#include "cleaning/side_words.h"
#include "cleaning/spelling.h"

namespace hybrid_mt {
namespace {

using namespace cleaning;

void require_as_many(size_t one, size_t other) {
  if (one != other) throw std::invalid_argument("the sides must have as many lines");
}

// An array with one of each line's facts.
template <class T, class Member>
auto fact(Member LineFacts::* member) {
  return [member](const WordLines& lines) {
    std::vector<T> values(lines.size());
    for (size_t row = 0; row < values.size(); ++row) {
      values[row] = static_cast<T>(lines.facts(row).*member);
    }
    return to_numpy(std::move(values));
  };
}

// Structures of floats, as one flat array.
template <class Record>
std::vector<float> as_floats(const std::vector<Record>& records) {
  std::vector<float> values(records.size() * sizeof(Record) / sizeof(float));
  if (!values.empty()) std::memcpy(values.data(), records.data(), records.size() * sizeof(Record));
  return values;
}

}  // namespace

void bind_cleaning(nb::module_& module) {
  nb::class_<WordLines>(module, "WordLines")
      .def(nb::init<const selection::Splitter&, const Lines&>(), "splitter"_a, "lines"_a,
           WithoutGil())
      .def("__len__", &WordLines::size)
      .def("keys", fact<uint64_t>(&LineFacts::key))
      .def("punctuation", fact<uint64_t>(&LineFacts::punctuation))
      .def("characters", fact<float>(&LineFacts::characters))
      .def("marks", fact<uint32_t>(&LineFacts::marks))
      .def("stops", fact<float>(&LineFacts::stops))
      .def("commas", fact<float>(&LineFacts::commas))
      .def("endings", fact<uint8_t>(&LineFacts::ending),
           "0 for a word, 1 for a stop, 2 for a question mark and 3 for any other mark.");

  module.def("evidence_names", [] { return kEvidenceNames; });
  nb::class_<Lexicon>(module, "CleaningLexicon")
      .def(
          "__init__",
          [](Lexicon* lexicon, const WordLines& source, const WordLines& target, size_t threads) {
            require_as_many(source.size(), target.size());
            new (lexicon) Lexicon(source, target, threads);
          },
          "source"_a, "target"_a, "threads"_a, WithoutGil())
      .def(
          "evidence",
          [](const Lexicon& lexicon, const WordLines& source, const WordLines& target,
             const ArrayIn<uint8_t, 1>& is_seen) {
            require_as_many(source.size(), target.size());
            require_as_many(source.size(), is_seen.size());
            return computed_array(
                [&] { return as_floats(lexicon.evidence(source, target, span_of(is_seen))); });
          },
          "source"_a, "target"_a, "is_seen"_a, "By pair, then by side, then by name.");

  nb::class_<SideWords>(module, "SideWords")
      .def(nb::init<const WordLines&, const WordLines&>(), "source"_a, "target"_a, WithoutGil())
      .def(
          "belonging",
          [](const SideWords& words, const WordLines& source, const WordLines& target) {
            require_as_many(source.size(), target.size());
            return computed_array([&] { return as_floats(words.belonging(source, target)); });
          },
          "source"_a, "target"_a, "By pair, then by side: its words, the known ones, its leaning.");

  nb::class_<Overlap>(module, "Overlap")
      .def(nb::init<const WordLines&>(), "lines"_a, WithoutGil())
      .def(
          "copies_in",
          [](const Overlap& overlap, const WordLines& lines) {
            return computed_array([&] { return overlap.copies_in(lines); });
          },
          "lines"_a);

  module.def(
      "are_garbled", [](const Lines& lines) { return per_line<uint8_t>(lines, is_garbled); },
      "lines"_a);
  module.def(
      "ornaments", [](const Lines& lines) { return per_line<uint32_t>(lines, ornament); },
      "lines"_a);
}

}  // namespace hybrid_mt
