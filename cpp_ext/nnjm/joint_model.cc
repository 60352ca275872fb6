#include "nnjm/joint_model.h"

#include <algorithm>
#include <cmath>

#include "nnjm/kernel_choice.h"

namespace hybrid_mt {

JointModel::JointModel(const std::string& path)
    : kernel_(choose_kernel()),
      stored_(path),
      target_start_(stored_.target.symbol_id(kSentenceStart)),
      target_end_(stored_.target.symbol_id(kSentenceEnd)),
      has_narrow_form_(allows_narrow_scoring()) {
  const WordId null = stored_.target.symbol_id(kNullWord);
  auto next = stored_.networks.begin();
  for (size_t i = 0; i < stored_.weights.size(); ++i) {
    components_.push_back({static_cast<float>(std::log(stored_.weights[i])), {}});
    for (size_t count = 0; count < stored_.component_sizes[i]; ++count) {
      auto network = std::make_unique<NetworkScorer>(*next++, kernel_, row_size_, null);
      row_size_ += network->row_size();
      has_narrow_form_ &= network->has_narrow_form();
      components_[i].networks.push_back(std::move(network));
    }
  }
}

void JointModel::source_rows(std::span<const WordId> sentence, AlignedFloats& rows) const {
  std::vector<WordId> ids(source_radius(), stored_.source.symbol_id(kSentenceStart));
  ids.insert(ids.end(), sentence.begin(), sentence.end());
  ids.insert(ids.end(), source_radius() + 1, stored_.source.symbol_id(kSentenceEnd));
  window_rows(ids.data(), sentence.size() + 1, 1, rows);
}

void JointModel::window_rows(const WordId* windows, size_t count, size_t stride,
                             AlignedFloats& rows) const {
  rows.resize(count * row_size_);
  if (count == 0) return;
  for (const ComponentScorer& component : components_) {
    for (const auto& network : component.networks) {
      network->window_rows(windows, count, stride, rows.data(), row_size_);
    }
  }
}

void JointModel::convert_source_rows(const AlignedFloats& rows, AlignedShorts& narrow) const {
  narrow.resize(rows.size());
  for (size_t start = 0; start < rows.size(); start += row_size_) {
    for (const ComponentScorer& component : components_) {
      for (const auto& network : component.networks) {
        network->convert_source_row(&rows[start], &narrow[start]);
      }
    }
  }
}

}  // namespace hybrid_mt
