#include <algorithm>

#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "common/error.h"
#include "nnjm/batch_scoring.h"
#include "nnjm/kernel_choice.h"
#include "nnjm/nplm_reader.h"
#include "nnjm/nplm_writer.h"

namespace hybrid_mt {
namespace {

using Path = std::filesystem::path;

// Runs fill(values) without the GIL.
template <class T, class Fill>
ArrayOut<T> filled_array(std::initializer_list<size_t> shape, Fill fill) {
  size_t size = 1;
  for (const size_t length : shape) size *= length;
  std::vector<T> values(size);
  {
    const nb::gil_scoped_release released;
    fill(std::span(values));
  }
  return to_numpy(std::move(values), shape);
}

ArrayOut<float> times_transposed(ArrayIn<float, 2> rows, ArrayIn<float, 2> matrix) {
  const size_t count = rows.shape(0), depth = rows.shape(1), width = matrix.shape(0);
  if (matrix.shape(1) != depth) throw nb::value_error("the rows differ in length");
  const Kernel& kernel = choose_kernel();
  return filled_array<float>({count, width}, [&](std::span<float> output) {
    kernel.multiply_plain({rows.data(), count, depth, matrix.data(), width, output.data()});
  });
}

Vocabulary listed(const std::vector<std::string>& words) {
  Vocabulary vocabulary;
  for (const std::string& word : words) vocabulary.add(word);
  if (vocabulary.size() != words.size()) throw InputError("a vocabulary lists a word twice");
  return vocabulary;
}

std::vector<std::string_view> words_of(const Vocabulary& vocabulary) {
  std::vector<std::string_view> words(vocabulary.size());
  for (WordId id = 0; id < words.size(); ++id) words[id] = vocabulary.word(id);
  return words;
}

void bind_vocabulary(nb::module_& module) {
  nb::class_<JointVocabulary>(module, "JointVocabulary")
      .def(
          "__init__",
          [](JointVocabulary* self, const std::vector<std::string>& words,
             const std::vector<std::string>& rare) {
            if (words.empty()) throw InputError("a vocabulary needs at least one word");
            new (self) JointVocabulary(listed(words), listed(rare));
          },
          "words"_a, "rare"_a = std::vector<std::string>())
      .def("__len__", &JointVocabulary::size)
      .def("symbol_id", &JointVocabulary::symbol_id, "symbol"_a)
      .def("words", [](const JointVocabulary& self) { return words_of(self.words()); })
      .def("rare_words", [](const JointVocabulary& self) { return words_of(self.rare()); });
}

void bind_parameters(nb::module_& module) {
  nb::class_<JointShape>(module, "JointShape")
      .def(
          "__init__",
          [](JointShape* self, uint32_t radius, uint32_t history, uint32_t embedding,
             uint32_t hidden, uint32_t second_hidden, std::string_view activation) {
            const auto index = std::ranges::find(kActivationNames, activation) - kActivationNames;
            new (self) JointShape{radius, history,       embedding,
                                  hidden, second_hidden, static_cast<Activation>(index)};
            if (!self->is_valid())
              throw InputError("the joint model's shape is outside the limits");
          },
          "source_radius"_a, "history_length"_a, "embedding_size"_a, "hidden_size"_a,
          "second_hidden_size"_a = 0, "activation"_a = "rectifier")
      .def_ro("source_radius", &JointShape::source_radius)
      .def_ro("history_length", &JointShape::history_length)
      .def_ro("embedding_size", &JointShape::embedding_size)
      .def_ro("hidden_size", &JointShape::hidden_size)
      .def_ro("second_hidden_size", &JointShape::second_hidden_size)
      .def_prop_ro("window_size", &JointShape::window_size)
      .def_prop_ro("context_size", &JointShape::context_size)
      .def_prop_ro("activation", [](const JointShape& shape) {
        return kActivationNames[static_cast<size_t>(shape.activation)];
      });

  nb::class_<JointParameters> parameters(module, "JointParameters");
  parameters
      .def(
          "__init__",
          [](JointParameters* self, const JointShape& shape, const JointVocabulary& source,
             const JointVocabulary& target) {
            new (self) JointParameters;
            self->shape = shape;
            self->source = source;
            self->target = target;
          },
          "shape"_a, "source"_a, "target"_a)
      .def_ro("shape", &JointParameters::shape);
  for (const auto& [name, member] : {std::pair{"embeddings", &JointParameters::embeddings},
                                     {"hidden_weights", &JointParameters::hidden_weights},
                                     {"hidden_biases", &JointParameters::hidden_biases},
                                     {"second_weights", &JointParameters::second_weights},
                                     {"second_biases", &JointParameters::second_biases},
                                     {"output_weights", &JointParameters::output_weights},
                                     {"output_biases", &JointParameters::output_biases}}) {
    parameters.def_prop_rw(
        name,
        [member = member](const JointParameters& self) {
          return to_numpy(self.*member, {(self.*member).size()});
        },
        [member = member](JointParameters& self, ArrayIn<float, 1> values) {
          (self.*member).assign(values.data(), values.data() + values.size());
        },
        nb::rv_policy::move);
  }

  module.def(
      "write_joint_model",
      [](const std::vector<Component>& components, const std::vector<double>& weights, Path path) {
        write_joint_model(components, weights, path);
      },
      "components"_a, "weights"_a, "path"_a, WithoutGil(),
      nb::sig("def write_joint_model(components: Sequence[Sequence[JointParameters]], "
              "weights: Sequence[float], path: str | os.PathLike[str]) -> None"));
  module.def(
      "write_nplm",
      [](const JointModel& model, TextWriter& out, TextWriter& source, TextWriter& target) {
        write_nplm(model.stored(), out.sink, source.sink, target.sink);
      },
      "model"_a, "out"_a, "source_words"_a, "target_words"_a, WithoutGil());
  module.def("read_nplm", &read_nplm, "model"_a, "source_words"_a, "target_words"_a,
             "source_radius"_a, "history_length"_a, WithoutGil());
  module.attr("MAX_SOURCE_RADIUS") = kMaxSourceRadius;
  module.attr("MAX_HISTORY_LENGTH") = kMaxHistoryLength;
  module.attr("MAX_LAYER_SIZE") = kMaxLayerSize;
  module.attr("MAX_NETWORKS") = kMaxNetworks;
}

void bind_examples(nb::module_& module) {
  nb::class_<Examples>(module, "JointExamples")
      .def(nb::init<const AlignedCorpus&, const JointVocabulary&, const JointVocabulary&, size_t,
                    size_t>(),
           "corpus"_a, "source"_a, "target"_a, "source_radius"_a, "history_length"_a, WithoutGil())
      .def("append", &Examples::append, "corpus"_a, "source"_a, "target"_a, WithoutGil())
      .def("__len__", &Examples::size)
      .def("pair_starts",
           [](const Examples& self) {
             const auto& starts = self.pair_starts();
             return to_numpy(std::vector<int64_t>(starts.begin(), starts.end()), {starts.size()});
           })
      .def(
          "ngrams",
          [](const Examples& self, ArrayIn<int64_t, 1> indices) {
            const size_t order = self.ngram_size();
            return filled_array<int64_t>({indices.size(), order}, [&](std::span<int64_t> ngrams) {
              std::vector<WordId> ids(order);
              auto next = ngrams.begin();
              for (const uint64_t index : span_of(indices)) {
                if (index >= self.size()) throw std::out_of_range("no such example");
                self.ngram(index, ids.data());
                next = std::ranges::copy(ids, next).out;
              }
            });
          },
          "indices"_a);

  module.def(
      "has_both_sides",
      [](const AlignedCorpus& corpus) {
        std::vector<bool> complete(corpus.size());
        for (size_t i = 0; i < corpus.size(); ++i) {
          complete[i] = !corpus.source.sentences[i].empty() && !corpus.target.sentences[i].empty();
        }
        return complete;
      },
      "corpus"_a);

  module.def(
      "write_joint_examples",
      [](const AlignedCorpus& corpus, size_t source_radius, size_t history_length,
         TextWriter& out) { write_examples(corpus, source_radius, history_length, out.sink); },
      "corpus"_a, "source_radius"_a, "history_length"_a, "out"_a, WithoutGil());
}

void bind_scorer(nb::module_& module) {
  nb::class_<PairScores>(module, "JointPairScores")
      .def_ro("raw", &PairScores::raw)
      .def_ro("normalised", &PairScores::normalised)
      .def_ro("ngram_count", &PairScores::ngram_count);

  using Model = const JointModel&;
  nb::class_<JointModel>(module, "JointModel")
      .def(nb::init<Path>(), "path"_a, WithoutGil(),
           nb::sig("def __init__(self, path: str | os.PathLike[str]) -> None"))
      .def_prop_ro("shape", [](Model self) -> auto& { return self.shape(); })
      .def_prop_ro("source", [](Model self) -> auto& { return self.stored().source; })
      .def_prop_ro("target", [](Model self) -> auto& { return self.stored().target; })
      .def_prop_ro("kernel", [](Model self) { return self.kernel().name; })
      .def_prop_ro("component_sizes", [](Model self) { return self.stored().component_sizes; })
      .def_prop_ro("weights", [](Model self) { return self.stored().weights; })
      .def(
          "parameters",
          [](Model self, size_t network) { return self.stored().parameters(network); }, "network"_a,
          WithoutGil())
      .def(
          "score_ngrams",
          [](Model self, ArrayIn<int64_t, 2> ngrams, bool normalise) {
            return filled_array<float>({ngrams.shape(0)}, [&](std::span<float> scores) {
              score_ngrams(self, span_of(ngrams), normalise, scores);
            });
          },
          "ngrams"_a, "normalise"_a)
      .def(
          "score_lookups",
          [](Model self, const std::vector<int64_t>& sentence, ArrayIn<int64_t, 2> lookups,
             bool exact) {
            return filled_array<float>({lookups.shape(0)}, [&](std::span<float> scores) {
              score_lookups(self, sentence, span_of(lookups),
                            exact ? Precision::kExact : Precision::kNarrow, scores);
            });
          },
          "sentence"_a, "lookups"_a, "exact"_a)
      .def("score_lines", &score_ngram_lines, "lines"_a, "name"_a, "first_line"_a, "normalise"_a,
           WithoutGil())
      .def("score_pairs", &score_pairs, "corpus"_a, "threads"_a, "progress"_a, WithoutGil());

  module.def("supported_kernels", [] {
    std::vector<std::string> names;
    for (const Kernel* kernel : supported_kernels()) names.push_back(kernel->name);
    return names;
  });
}

}  // namespace

void bind_nnjm(nb::module_& module) {
  module.def("times_transposed", times_transposed, "rows"_a, "matrix"_a);
  bind_vocabulary(module);
  bind_parameters(module);
  bind_examples(module);
  bind_scorer(module);
}

}  // namespace hybrid_mt
