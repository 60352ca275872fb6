#include <nanobind/stl/optional.h>

#include "bindings/bindings.h"
#include "tables/build.h"
#include "tables/compile.h"
#include "tables/export.h"
#include "tables/phrase_table.h"
#include "tables/prune.h"

namespace hybrid_mt {
namespace {

// Functions that take one state their signature, since the generated one fails strict typing.
using Path = std::filesystem::path;

void bind_stored_table(nb::module_& module) {
  nb::class_<PhraseTable>(module, "PhraseTable")
      .def(nb::init<Path>(), "path"_a, WithoutGil(),
           nb::sig("def __init__(self, path: str | os.PathLike[str]) -> None"))
      .def("__len__", &PhraseTable::pair_count)
      .def_prop_ro("score_count", &PhraseTable::score_count)
      .def_prop_ro("has_reordering", &PhraseTable::has_reordering)
      .def(
          "translations",
          [](const PhraseTable& table, const std::vector<std::string>& source) {
            std::vector<WordId> ids;
            for (const auto& word : source) ids.push_back(table.source_vocabulary().find(word));
            std::vector<PhraseEntry> entries;
            const uint32_t phrase = table.find(ids);
            if (phrase != PhraseTable::kNoPhrase) table.entries(phrase, entries);
            std::vector<std::vector<std::string_view>> targets;
            for (const PhraseEntry& entry : entries) {
              auto& words = targets.emplace_back();
              for (const WordId id : entry.target) {
                words.push_back(table.target_vocabulary().word(id));
              }
            }
            return targets;
          },
          "source"_a, "The target phrases of a source phrase, as the decoder finds them.");

  module.def(
      "compile_table",
      [](LineReader& phrases, LineReader* reordering, const Path& out) {
        const TableContents table = compile_table(phrases, reordering);
        table.write(out);
        return table.pairs.values.size();
      },
      "phrases"_a, "reordering"_a.none(), "out"_a, WithoutGil(),
      nb::sig("def compile_table(phrases: LineReader, reordering: LineReader | None, "
              "out: os.PathLike[str]) -> int"),
      "Returns the number of pairs.");

  module.def(
      "store_without_rare_phrases",
      [](const PhraseTable& table, const IndexedText& own, const IndexedText& other,
         size_t always_kept, size_t most_translations, const Path& out) {
        without_rare_phrases(table, own, other, always_kept, most_translations).write(out);
      },
      "table"_a, "own"_a, "other"_a, "always_kept"_a, "most_translations"_a, "out"_a, WithoutGil(),
      nb::sig("def store_without_rare_phrases(table: PhraseTable, own: IndexedText, "
              "other: IndexedText, always_kept: int, most_translations: int, out: "
              "os.PathLike[str]) -> None"));

  module.def(
      "export_table",
      [](const PhraseTable& table, const TextWriter& phrases, const TextWriter* reordering,
         size_t threads, const Progress& progress,
         const std::optional<std::vector<std::string>>& sentences) {
        export_table(table, {phrases.sink, reordering ? reordering->sink : nullptr},
                     {threads, progress}, sentences);
      },
      "table"_a, "phrases"_a, "reordering"_a.none(), "threads"_a, "progress"_a,
      "sentences"_a = nb::none(), WithoutGil());
}

void bind_building(nb::module_& module) {
  module.attr("MAX_PHRASE_LENGTH") = kMaxPhraseLength;

  module.def(
      "count_empty_pairs",
      [](const AlignedCorpus& corpus) {
        size_t count = 0;
        for (size_t pair = 0; pair < corpus.size(); ++pair) {
          count += corpus.source.sentences[pair].empty() || corpus.target.sentences[pair].empty();
        }
        return count;
      },
      "corpus"_a, "How many sentence pairs have an empty side.");

  module.def(
      "build_text_tables",
      [](const AlignedCorpus& corpus, const TextWriter& phrases, const TextWriter& reordering,
         const TextWriter& f2e, const TextWriter& e2f, const TextWriter& counts_f2e,
         const TextWriter& counts_e2f, size_t max_phrase_length, bool good_turing,
         const Scratch& scratch, size_t threads, const Progress& progress) {
        return build_text_tables(corpus, {{max_phrase_length, {}, {}}, good_turing, scratch},
                                 {phrases.sink, reordering.sink},
                                 {f2e.sink, e2f.sink, counts_f2e.sink, counts_e2f.sink},
                                 {threads, progress});
      },
      "corpus"_a, nb::kw_only(), "phrases"_a, "reordering"_a, "f2e"_a, "e2f"_a, "counts_f2e"_a,
      "counts_e2f"_a, "max_phrase_length"_a, "good_turing"_a, "scratch"_a, "threads"_a,
      "progress"_a, WithoutGil(), "Returns the number of pairs.");

  module.def(
      "build_stored_table",
      [](const AlignedCorpus& corpus, const Path& out, size_t max_phrase_length, bool good_turing,
         const std::vector<uint32_t>& conserved_source,
         const std::vector<uint32_t>& conserved_target, const Scratch& scratch, size_t threads,
         const Progress& progress) {
        return build_stored_table(
            corpus, {{max_phrase_length, conserved_source, conserved_target}, good_turing, scratch},
            out, {threads, progress});
      },
      "corpus"_a, "out"_a, nb::kw_only(), "max_phrase_length"_a, "good_turing"_a,
      "conserved_source"_a, "conserved_target"_a, "scratch"_a, "threads"_a, "progress"_a,
      WithoutGil(),
      nb::sig("def build_stored_table(corpus: AlignedCorpus, out: os.PathLike[str], *, "
              "max_phrase_length: int, good_turing: bool, conserved_source: list[int], "
              "conserved_target: list[int], scratch: Scratch, threads: int, "
              "progress: collections.abc.Callable[[float], None]) -> int"),
      "Returns the number of pairs. The conserved keys are by word id, or empty.");
}

}  // namespace

void bind_tables(nb::module_& module) {
  bind_stored_table(module);
  bind_building(module);
}

}  // namespace hybrid_mt
