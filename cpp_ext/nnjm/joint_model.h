// The joint-model scorer, for plain, fused and interpolated models alike.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "nnjm/aligned_floats.h"
#include "nnjm/model_file.h"
#include "nnjm/network_scorer.h"

namespace hybrid_mt {

inline float log_add(float one, float other) {
  return std::max(one, other) + std::log1p(std::exp(-std::abs(one - other)));
}

// A fused model's networks are kept apart, so the zero blocks between them cost nothing.
struct ComponentScorer {
  // With the component's share of the mixture.
  template <class Unit>
  float score(const Unit* source_row, const WordId* history, WordId word) const {
    float total = log_weight;
    for (const auto& network : networks) total += network->score(source_row, history, word);
    return total;
  }

  float log_weight;
  std::vector<std::unique_ptr<NetworkScorer>> networks;
};

// Thread-safe when const. Ids are not checked here: they must come from this model.
class JointModel {
 public:
  explicit JointModel(const std::string& path);

  // The first network's. The others have the same context.
  const JointShape& shape() const { return stored_.networks[0].shape; }
  size_t source_radius() const { return shape().source_radius; }
  size_t history_length() const { return shape().history_length; }
  size_t row_size() const { return row_size_; }

  // For text: unknown words, and words spelled like markers, get the unknown class.
  WordId source_id(std::string_view word) const { return stored_.source.text_id(word); }
  WordId target_id(std::string_view word) const { return stored_.target.text_id(word); }
  WordId target_start() const { return target_start_; }
  WordId target_end() const { return target_end_; }

  // The bias plus the window's terms, for every position of the sentence and one more centred on
  // its </s>: (size + 1) rows of row_size() floats.
  void source_rows(std::span<const WordId> sentence, AlignedFloats& rows) const;

  // The same for `count` windows that start `stride` ids apart.
  void window_rows(const WordId* windows, size_t count, size_t stride, AlignedFloats& rows) const;

  // The same rows in 16 bits, for a model that has that form.
  bool has_narrow_form() const { return has_narrow_form_; }
  void convert_source_rows(const AlignedFloats& rows, AlignedShorts& narrow) const;

  // The raw score s(word | window, history). The history has history_length() ids, oldest first;
  // kNoWord means "not known yet", and contributes <null>'s row for that slot.
  template <class Unit>
  float score(const Unit* source_row, const WordId* history, WordId word) const {
    float total = components_[0].score(source_row, history, word);
    for (size_t i = 1; i < components_.size(); ++i) {
      total = log_add(total, components_[i].score(source_row, history, word));
    }
    return total;
  }

  const std::vector<ComponentScorer>& components() const { return components_; }
  const JointModelFile& stored() const { return stored_; }
  const Kernel& kernel() const { return kernel_; }

 private:
  const Kernel& kernel_;
  JointModelFile stored_;
  std::vector<ComponentScorer> components_;
  size_t row_size_ = 0;
  WordId target_start_;
  WordId target_end_;
  bool has_narrow_form_;
};

}  // namespace hybrid_mt
