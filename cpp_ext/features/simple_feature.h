#pragma once

#include "search/feature.h"

namespace hybrid_mt {

// A feature that holds no model of its own: it is just its scorer.
template <class ScorerType>
std::shared_ptr<Feature> simple_feature(Feature::Shape shape = {}) {
  struct Simple : Feature {
    using Feature::Feature;
    std::unique_ptr<Scorer> scorer(const Sentence& sentence) const override {
      if constexpr (std::is_constructible_v<ScorerType, const Sentence&>) {
        return std::make_unique<ScorerType>(sentence);
      } else {
        return std::make_unique<ScorerType>();
      }
    }
  };
  return std::make_shared<Simple>(shape);
}

}  // namespace hybrid_mt
