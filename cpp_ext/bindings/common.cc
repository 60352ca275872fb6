#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "common/corpus.h"
#include "common/lines.h"
#include "common/spill_file.h"
#include "common/words.h"
#include "text/unicode.h"

namespace hybrid_mt {

void bind_common(nb::module_& module) {
  module.def("count_line_ends", [](const nb::bytes& bytes) {
    const std::string_view text(bytes.c_str(), bytes.size());
    size_t count = 0;
    for (size_t at = 0; (at = text.find('\n', at)) != text.npos; ++at) ++count;
    return count;
  });

  nb::class_<LineReader>(module, "LineReader")
      .def(
          "__init__",
          [](LineReader* self, std::string name, nb::typed<nb::iterator, nb::bytes> blocks) {
            new (self) LineReader(std::move(name), [blocks] {
              const nb::gil_scoped_acquire gil;
              const auto block = nb::steal(PyIter_Next(blocks.ptr()));
              if (PyErr_Occurred()) throw nb::python_error();
              if (!block.is_valid()) return std::string();
              const auto bytes = nb::cast<nb::bytes>(block);
              return std::string(bytes.c_str(), bytes.size());
            });
          },
          "name"_a, "blocks"_a);

  nb::class_<TextWriter>(module, "TextWriter")
      .def(
          "__init__",
          [](TextWriter* self, nb::typed<nb::callable, nb::object(nb::bytes)> write) {
            new (self) TextWriter{[write](std::string_view text) {
              const nb::gil_scoped_acquire gil;
              write(nb::bytes(text.data(), text.size()));
              if (PyErr_CheckSignals() != 0) throw nb::python_error();
            }};
          },
          "write"_a);

  nb::class_<Scratch>(module, "Scratch")
      .def(nb::init<std::string, size_t>(), "folder"_a, "memory_bytes"_a);

  nb::class_<Lines>(module, "Lines")
      .def(nb::init<std::string_view>(), "text"_a = "", WithoutGil())
      .def("__len__", &Lines::size)
      .def("__bytes__",
           [](const Lines& lines) { return nb::bytes(lines.text().data(), lines.text().size()); })
      .def_prop_ro("byte_count", [](const Lines& lines) { return lines.text().size(); })
      .def("may_be_east_asian",
           [](const Lines& lines) { return text::may_be_east_asian(lines.text()); })
      .def("east_asian_rows",
           [](const Lines& lines) {
             std::vector<int64_t> rows;
             for (size_t row = 0; row < lines.size(); ++row) {
               if (text::may_be_east_asian(lines[row])) rows.push_back(row);
             }
             return to_numpy(std::move(rows));
           })
      .def("strings",
           [](const Lines& lines) {
             std::vector<std::string_view> strings(lines.size());
             for (size_t row = 0; row < lines.size(); ++row) strings[row] = lines[row];
             return strings;
           })
      .def(
          "sizes",
          [](const Lines& lines) {
            std::vector<int64_t> sizes(lines.size());
            for (size_t row = 0; row < lines.size(); ++row) sizes[row] = lines[row].size();
            return to_numpy(std::move(sizes));
          },
          "Each line's bytes, without its LF.")
      .def("extend", &Lines::extend, "other"_a, WithoutGil())
      .def("slice", &Lines::slice, "begin"_a, "end"_a)
      .def(
          "take",
          [](const Lines& lines, const ArrayIn<int64_t, 1>& rows) {
            return lines.take(span_of(rows));
          },
          "rows"_a, WithoutGil());

  nb::class_<IndexedText>(module, "IndexedText")
      .def(nb::init<LineReader&>(), "lines"_a, WithoutGil())
      .def("__len__", [](const IndexedText& text) { return text.sentences.size(); })
      .def_prop_ro("token_count",
                   [](const IndexedText& text) { return text.sentences.values().size(); })
      .def(
          "words",
          [](const IndexedText& text) {
            std::vector<std::string_view> words(text.vocabulary.size());
            for (WordId id = 0; id < words.size(); ++id) words[id] = text.vocabulary.word(id);
            return words;
          },
          "The distinct words, by id.")
      .def(
          "word_counts",
          [](const IndexedText& text) {
            std::vector<size_t> counts(text.vocabulary.size());
            for (const WordId id : text.sentences.values()) ++counts[id];
            return counts;
          },
          "How often each word occurs, by id.");

  nb::class_<AlignedCorpus>(module, "AlignedCorpus")
      .def(nb::init<LineReader&, LineReader&, LineReader&>(), "source"_a, "target"_a, "links"_a,
           WithoutGil())
      .def("__len__", &AlignedCorpus::size)
      .def_ro("source", &AlignedCorpus::source)
      .def_ro("target", &AlignedCorpus::target);
}

}  // namespace hybrid_mt
