#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "tables/combine/combine.h"

namespace hybrid_mt {
namespace {

void bind_inputs(nb::module_& module) {
  nb::class_<DevPairs>(module, "DevPairs")
      .def(nb::init<const AlignedCorpus&>(), "corpus"_a, WithoutGil())
      .def(nb::init<LineReader&>(), "extract"_a, WithoutGil());

  nb::class_<WordCounts>(module, "WordCounts")
      .def(nb::init<>())
      .def("add_text", &WordCounts::add_text, "counts_e2f"_a, "counts_f2e"_a, WithoutGil())
      .def("add_corpus", &WordCounts::add_corpus, "corpus"_a, WithoutGil())
      .def("size_of", &WordCounts::size_of, "table"_a);

  nb::enum_<Needs>(module, "Needs")
      .value("SCORES", Needs::kScores)
      .value("COUNTS_AND_LINKS", Needs::kCountsAndLinks)
      .value("PAIR_COUNTS", Needs::kPairCounts);

  nb::exception<CannotStream>(module, "CannotStream");
  nb::class_<TableSet>(module, "TableSet")
      .def(
          "__init__",
          [](TableSet* self, std::string folder, size_t memory_bytes, Needs needs, DevPairs* dev) {
            new (self) TableSet({std::move(folder), memory_bytes}, needs, dev);
          },
          "folder"_a, "memory_bytes"_a, "needs"_a, "dev"_a.none(), nb::keep_alive<1, 5>())
      .def("add_text", &TableSet::add_text, "phrases"_a, "reordering"_a.none(), "lines_read"_a,
           WithoutGil())
      .def("stream_text", &TableSet::stream_text, "phrases"_a, "reordering"_a.none(),
           nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>())
      .def("add_stored", &TableSet::add_stored, "table"_a, "name"_a, "lines_read"_a, WithoutGil())
      .def("__len__", &TableSet::size)
      .def_prop_ro("score_count", &TableSet::score_count)
      .def_prop_ro("has_phrase_penalty", &TableSet::has_phrase_penalty);
}

void bind_evidence(nb::module_& module) {
  const auto copy_of = [](auto field) {
    return [field](const Evidence& evidence) { return to_numpy(evidence.*field); };
  };
  nb::class_<Evidence>(module, "Evidence")
      .def("numerators", copy_of(&Evidence::numerators))
      .def("denominators", copy_of(&Evidence::denominators))
      .def("factor_of_term", copy_of(&Evidence::factor_of_term))
      .def("occurrences_of_factor", copy_of(&Evidence::occurrences_of_factor))
      .def_ro("occurrences", &Evidence::occurrences);
  module.def("interpolation_evidence", &interpolation_evidence, "tables"_a, "dev"_a, "score"_a,
             WithoutGil());
  module.def("modified_interpolation_evidence", &modified_interpolation_evidence, "tables"_a,
             "words"_a, "dev"_a, "score"_a, WithoutGil());
  module.def("weighted_counts_evidence", &weighted_counts_evidence, "tables"_a, "words"_a, "dev"_a,
             "score"_a, "good_turing"_a, WithoutGil());
}

void bind_methods(nb::module_& module) {
  nb::class_<CombinationMethod>(module, "CombinationMethod");
  nb::enum_<DomainFeatures>(module, "DomainFeatures")
      .value("INDICATOR", DomainFeatures::kIndicator)
      .value("RATIO", DomainFeatures::kRatio)
      .value("SUBSET", DomainFeatures::kSubset);

  module.def("interpolation", &interpolation, "tables"_a, "weights"_a);
  module.def("modified_interpolation", &modified_interpolation, "tables"_a, "words"_a, "weights"_a,
             WithoutGil(), nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>());
  module.def("weighted_counts", &weighted_counts, "tables"_a, "words"_a, "weights"_a,
             "good_turing"_a, "progress"_a, WithoutGil(), nb::keep_alive<0, 1>(),
             nb::keep_alive<0, 2>());
  module.def("fill_up", &fill_up, "tables"_a, "provenance"_a, "longest_new_source"_a);
  module.def("with_domain_features", &with_domain_features, "tables"_a, "base"_a, "kind"_a);
}

void bind_outputs(nb::module_& module) {
  module.def(
      "combine_to_text",
      [](TableSet& tables, CombinationMethod& method, const TextWriter& phrases,
         const TextWriter* reordering, const Progress& progress) {
        return combine_to_text(tables, method,
                               {phrases.sink, reordering ? reordering->sink : nullptr}, progress);
      },
      "tables"_a, "method"_a, "phrases"_a, "reordering"_a.none(), "progress"_a, WithoutGil(),
      "Returns the number of pairs.");

  module.def(
      "combine_to_table",
      [](TableSet& tables, CombinationMethod& method, const std::string& out,
         const Progress& progress) {
        const TableContents table = combine_to_table(tables, method, progress);
        table.write(out);
        return table.pairs.values.size();
      },
      "tables"_a, "method"_a, "out"_a, "progress"_a, WithoutGil(), "Returns the number of pairs.");
}

}  // namespace

void bind_table_combination(nb::module_& module) {
  bind_inputs(module);
  bind_evidence(module);
  bind_methods(module);
  bind_outputs(module);
}

}  // namespace hybrid_mt
