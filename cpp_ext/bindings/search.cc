#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include "bindings/bindings.h"
#include "features/features.h"
#include "search/decoder.h"
#include "tuning/mira.h"

namespace hybrid_mt {
namespace {

void bind_features(nb::module_& module) {
  nb::class_<Feature>(module, "Feature")
      .def_prop_ro("value_count", [](const Feature& feature) { return feature.shape.value_count; })
      .def_prop_ro("stateful", [](const Feature& feature) { return feature.shape.state_size > 0; });
  module.def("word_penalty_feature", word_penalty);
  module.def("phrase_penalty_feature", phrase_penalty);
  module.def("unknown_word_feature", unknown_word_penalty);
  module.def("table_feature", table_scores, "table"_a);
  module.def("distortion_feature", distortion);
  module.def("reordering_feature", lexicalised_reordering);
  module.def("memory_feature", memory_rewards);
  module.def("drafts_feature", draft_rewards);
  module.def("language_model_feature", language_model, "table"_a, "model"_a);
  module.def("joint_model_feature", joint_model, "table"_a, "model"_a, "score_sentence_end"_a);
}

void bind_decoder(nb::module_& module) {
  nb::class_<Translation>(module, "Translation")
      .def_ro("text", &Translation::text)
      .def_ro("values", &Translation::values)
      .def_ro("score", &Translation::score)
      .def_ro("segments", &Translation::segments)
      .def_ro("origins", &Translation::origins)
      .def_ro("unknown", &Translation::unknown);

  nb::class_<SearchSettings>(module, "SearchSettings")
      .def(nb::init<uint32_t, uint32_t, uint32_t, uint32_t, bool>(), "pop_limit"_a,
           "distortion_limit"_a, "table_limit"_a, "max_phrase_length"_a, "keep_markup_order"_a);

  nb::class_<Decoder>(module, "Decoder")
      .def(nb::init<std::shared_ptr<PhraseTable>, Features, std::vector<float>, SearchSettings,
                    std::shared_ptr<Fidelity>>(),
           "table"_a, "features"_a, "weights"_a, "settings"_a, "fidelity"_a.none())
      .def("decode", &Decoder::decode, "text"_a, "count"_a,
           "matches"_a = std::vector<MemoryMatch>(), "constraints"_a = nb::none(),
           "scored"_a = true, "drafts"_a = nb::none(), WithoutGil());
}

void bind_tuning(nb::module_& module) {
  nb::class_<CandidatePool>(module, "CandidatePool")
      .def(nb::init<const std::vector<std::string>&>(), "references"_a)
      .def("__len__", &CandidatePool::size)
      .def("add", &CandidatePool::add, "sentence"_a, "text"_a, "values"_a)
      .def("bleu", &CandidatePool::bleu, "texts"_a)
      .def("extend", &CandidatePool::extend, "decoder"_a, "sources"_a, "n_best"_a, "threads"_a,
           "progress"_a, WithoutGil());

  nb::class_<MiraSettings>(module, "MiraSettings")
      .def(nb::init<size_t, double, uint64_t>(), "epochs"_a, "max_step"_a, "seed"_a);

  module.def("batch_mira", batch_mira, "pool"_a, "weights"_a, "tunable"_a, "settings"_a,
             "progress"_a, WithoutGil());
}

}  // namespace

void bind_search(nb::module_& module) {
  bind_features(module);
  bind_decoder(module);
  bind_tuning(module);
}

}  // namespace hybrid_mt
