#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>

#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "lm/arpa.h"
#include "lm/kneser_ney.h"
#include "lm/merge.h"
#include "lm/ngram_model.h"
#include "lm/prune.h"
#include "lm/sentence_score.h"
#include "lm/store.h"
#include "lm/store_estimate.h"

namespace hybrid_mt {

void bind_lm(nb::module_& module) {
  using std::filesystem::path;
  module.attr("MAX_NGRAM_ORDER") = kMaxOrder;

  nb::class_<NgramList>(module, "NgramList")
      .def_prop_ro("counts", &NgramList::counts)
      .def(
          "store",
          [](const NgramList& list, const path& out, size_t threads, const Progress& progress) {
            store_ngram_model(list, out.string(), threads, progress);
          },
          "path"_a, "threads"_a, "progress"_a, WithoutGil(),
          nb::sig("def store(self, path: str | os.PathLike[str], threads: int, "
                  "progress: collections.abc.Callable[[float], None]) -> None"))
      .def(
          "write_arpa",
          [](const NgramList& list, const TextWriter& out, size_t threads,
             const Progress& progress) { write_arpa(list, out.sink, threads, progress); },
          "out"_a, "threads"_a, "progress"_a, WithoutGil());

  nb::class_<KneserNeyEstimate>(module, "KneserNeyEstimate")
      .def_prop_ro("counts", &KneserNeyEstimate::counts)
      .def(
          "store",
          [](const KneserNeyEstimate& estimate, const path& out, size_t /*threads*/,
             const Progress& progress) { store_estimate(estimate, out.string(), progress); },
          "path"_a, "threads"_a, "progress"_a, WithoutGil(),
          nb::sig("def store(self, path: str | os.PathLike[str], threads: int, "
                  "progress: collections.abc.Callable[[float], None]) -> None"))
      .def(
          "write_arpa",
          [](const KneserNeyEstimate& estimate, const TextWriter& out, size_t threads,
             const Progress& progress) { write_arpa(estimate, out.sink, threads, progress); },
          "out"_a, "threads"_a, "progress"_a, WithoutGil())
      .def_ro("fallback_orders", &KneserNeyEstimate::fallback_orders);

  module.def("read_arpa", &read_arpa, "lines"_a, "progress"_a, WithoutGil());
  module.def("estimate_kneser_ney", &estimate_kneser_ney, "text"_a, "order"_a, "scratch"_a,
             "threads"_a, "progress"_a, WithoutGil());

  nb::class_<NgramModel>(module, "NgramModel")
      .def(
          "__init__",
          [](NgramModel* self, const path& file) { new (self) NgramModel(file.string()); },
          "path"_a, WithoutGil(),
          nb::sig("def __init__(self, path: str | os.PathLike[str]) -> None"))
      .def_prop_ro("order", &NgramModel::order)
      .def_prop_ro("word_count", [](const NgramModel& model) { return model.vocabulary().size(); })
      .def(
          "ngrams", [](const NgramModel& model) { return model.list(); }, WithoutGil())
      .def(
          "score",
          [](const NgramModel& model, std::string_view sentence) {
            const SentenceScore score = score_sentence(model, sentence);
            return std::tuple(score.log10_probability, score.tokens, score.unknown);
          },
          "sentence"_a, "The log10 probability, the tokens scored and the unknown words.");

  module.def("without_rare_ngrams", &without_rare_ngrams, "model"_a, "own"_a, "other"_a,
             "always_kept"_a, "threads"_a, WithoutGil());

  using Models = std::vector<const NgramModel*>;
  module.def(
      "score_known_tokens",
      [](const Models& models, const IndexedText& text) {
        std::vector<double> scores = score_known_tokens(Components(models), text);
        const size_t tokens = models.empty() ? 0 : scores.size() / models.size();
        return to_numpy(std::move(scores), {tokens, models.size()});
      },
      "models"_a, "text"_a, "Natural logs, a row per token that some model knows.");
  module.def(
      "merge_ngram_models",
      [](const Models& models, const std::vector<double>& weights, size_t threads,
         const Progress& progress) {
        return merge_components(Components(models), weights, threads, progress);
      },
      "models"_a, "weights"_a, "threads"_a, "progress"_a, WithoutGil());
}

}  // namespace hybrid_mt
