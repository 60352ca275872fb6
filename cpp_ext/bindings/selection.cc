#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <functional>

#include "bindings/arrays.h"
#include "bindings/bindings.h"
#include "selection/cross_entropy.h"
#include "selection/fingerprint.h"
#include "selection/hashed_ngrams.h"
#include "selection/support_vectors.h"

namespace hybrid_mt {
namespace {

using namespace selection;
using SideList = std::vector<const Lines*>;

Sides checked(const SideList& sides) {
  const auto fits = [&](const Lines* side) { return side && side->size() == sides[0]->size(); };
  if (sides.empty() || !std::ranges::all_of(sides, fits)) {
    throw std::invalid_argument("the sides must have as many lines");
  }
  return sides;
}

// A fingerprint of each pair, made of bytes_of(line) for each of its sides.
template <class BytesOf>
ArrayOut<uint64_t> fingerprints(const SideList& sides, uint64_t seed, BytesOf bytes_of) {
  return computed_array([&] {
    std::vector<uint64_t> values(checked(sides)[0]->size(), seed);
    for (const Lines* side : sides) {
      for (size_t row = 0; row < values.size(); ++row) {
        values[row] = fingerprint(bytes_of((*side)[row]), values[row]);
      }
    }
    return values;
  });
}

void bind_words(nb::module_& module) {
  nb::class_<Splitter>(module, "Splitter")
      .def(nb::init<const std::map<std::string, std::string>&, std::string_view>(), "folds"_a,
           "solo"_a)
      .def(
          "split",
          [](const Splitter& splitter, std::string_view line) {
            SplitBuffer buffer;
            return text::to_utf8(splitter.split(line, buffer));
          },
          "line"_a)
      .def(
          "has_words",
          [](const Splitter& splitter, const Lines& lines) {
            return per_line<uint8_t>(lines, [&](auto line) { return splitter.has_words(line); });
          },
          "lines"_a)
      .def(
          "word_counts",
          [](const Splitter& splitter, const Lines& lines) {
            SplitBuffer buffer;
            return per_line<int64_t>(
                lines, [&](auto line) { return splitter.words(line, buffer).size(); });
          },
          "lines"_a)
      .def(
          "fingerprints",
          [](const Splitter& splitter, const SideList& sides, uint64_t seed) {
            SplitBuffer buffer;
            return fingerprints(sides, seed, [&](std::string_view line) {
              const text::TextView words = splitter.split(line, buffer);
              return std::string_view(reinterpret_cast<const char*>(words.data()),
                                      words.size() * sizeof(words[0]));
            });
          },
          "sides"_a, "seed"_a, "Equal for pairs that have the same words.");

  nb::class_<Sentences>(module, "Sentences").def("lengths", [](const Sentences& sentences) {
    std::vector<int64_t> lengths(sentences.size());
    for (size_t row = 0; row < lengths.size(); ++row) lengths[row] = sentences[row].size();
    return to_numpy(std::move(lengths));
  });

  nb::class_<DomainVocabulary>(module, "DomainVocabulary")
      .def(nb::init<std::shared_ptr<Splitter>, const Lines&, size_t, size_t>(), "splitter"_a,
           "sample"_a, "min_count"_a, "limit"_a = size_t{1} << 31, WithoutGil())
      .def("__len__", &DomainVocabulary::size)
      .def("index", &DomainVocabulary::index, "lines"_a, WithoutGil())
      .def("spell", &DomainVocabulary::spell, "lines"_a, WithoutGil())
      .def("estimate", &estimate_over, "lines"_a, "order"_a, "threads"_a, WithoutGil());
}

void bind_features(nb::module_& module) {
  module.attr("FEATURE_COUNT") = kFeatureCount;
  module.def(
      "hashed_ngrams",
      [](const Splitter& splitter, const SideList& sides) {
        const Ragged<int32_t> rows = [&] {
          const nb::gil_scoped_release released;
          return hashed_ngrams(splitter, checked(sides));
        }();
        std::vector<int64_t> starts(rows.size() + 1);
        for (size_t row = 0; row < starts.size(); ++row) starts[row] = rows.start(row);
        std::vector<int32_t> features(rows.values().begin(), rows.values().end());
        return std::pair(to_numpy(std::move(features)), to_numpy(std::move(starts)));
      },
      "splitter"_a, "sides"_a, "All the pairs' features, and where each pair's start and end.");
  module.def(
      "weigh_ngrams",
      [](const Splitter& splitter, const SideList& sides, const ArrayIn<float, 2>& table) {
        if (table.size() != 2 * kFeatureCount) throw std::invalid_argument("one row per feature");
        const auto all = span_of(table).first<2 * kFeatureCount>();
        return computed_array([&] { return weigh_ngrams(splitter, checked(sides), all); });
      },
      "splitter"_a, "sides"_a, "table"_a);
  module.def(
      "fit_support_vectors",
      [](const ArrayIn<int32_t, 1>& features, const ArrayIn<int64_t, 1>& starts,
         const ArrayIn<float, 1>& scales, size_t negatives, double cost, uint64_t seed) {
        const SparseExamples examples{span_of(features), span_of(starts), span_of(scales)};
        return computed_array([&] { return fit_support_vectors(examples, negatives, cost, seed); });
      },
      "features"_a, "starts"_a, "scales"_a, "negatives"_a, "cost"_a, "seed"_a,
      "The features and starts must come from hashed_ngrams, with a scale for every feature.");
}

}  // namespace

void bind_selection(nb::module_& module) {
  bind_words(module);
  bind_features(module);
  module.def(
      "log_probabilities",
      [](const NgramModel& model, const Sentences& sentences) {
        return computed_array([&] { return log_probabilities(model, sentences); });
      },
      "model"_a, "sentences"_a);
  module.def("known_word_perplexity", &known_word_perplexity, "model"_a, "sentences"_a,
             WithoutGil());
  module.def(
      "exact_fingerprints",
      [](const SideList& sides) { return fingerprints(sides, 0, std::identity()); }, "sides"_a);
}

}  // namespace hybrid_mt
