#include "selection/hashed_ngrams.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hybrid_mt::selection {
namespace {

constexpr size_t kCharacters = 4;

class FeatureSet {
 public:
  explicit FeatureSet(const Splitter& splitter) : splitter_(splitter), seen_(kFeatureCount / 64) {}

  // Valid until the next call.
  std::span<const int32_t> of(Sides sides, size_t row) {
    size_t count = 0;
    for (size_t side = 0; side < sides.size(); ++side) {
      count = add((*sides[side])[row], side, count);
    }
    for (size_t i = 0; i < count; ++i) seen_[features_[i] / 64] = 0;
    return {features_.data(), count};
  }

 private:
  size_t add(std::string_view line, uint64_t side, size_t count) {
    const text::TextView characters = splitter_.split(line, buffer_);
    const auto words = Splitter::hash_words(characters, buffer_);
    const size_t room = count + characters.size() + 2 * words.size() + 1;
    if (features_.size() < room) features_.resize(room);
    int32_t* const features = features_.data();
    uint64_t* const seen = seen_.data();
    const uint64_t multiplier = side == 0 ? 0xD6E8FEB86659FD93ULL : 0xC2B2AE3D27D4EB4FULL;
    const auto insert = [&](uint64_t value) {
      const uint32_t feature = value * multiplier >> (64 - kFeatureBits);
      const uint64_t bit = uint64_t{1} << feature % 64;
      features[count] = feature;
      count += !(seen[feature / 64] & bit);
      seen[feature / 64] |= bit;
    };
    uint64_t previous = 1;
    for (const uint64_t word : words) {
      insert(word);
      insert(std::rotl(previous, 23) ^ word);
      previous = word;
    }
    insert(std::rotl(previous, 23));
    uint64_t window = 0;
    for (size_t i = 0; i < characters.size(); ++i) {
      window = window << 64 / kCharacters | (characters[i] & 0xFFFF);
      if (i + 1 >= kCharacters) insert(window ^ window >> 29);
    }
    return count;
  }

  const Splitter& splitter_;
  SplitBuffer buffer_;
  std::vector<uint64_t> seen_;
  std::vector<int32_t> features_;
};

}  // namespace

Ragged<int32_t> hashed_ngrams(const Splitter& splitter, Sides sides) {
  FeatureSet features(splitter);
  Ragged<int32_t> rows;
  for (size_t row = 0; row < sides[0]->size(); ++row) {
    for (const int32_t feature : features.of(sides, row)) rows.push(feature);
    rows.end_row();
  }
  return rows;
}

std::vector<double> weigh_ngrams(const Splitter& splitter, Sides sides,
                                 std::span<const float, 2 * kFeatureCount> table) {
  FeatureSet features(splitter);
  std::vector<double> products(sides[0]->size());
  for (size_t row = 0; row < products.size(); ++row) {
    const auto present = features.of(sides, row);
    float product = 0, squares = 0;
    for (const int32_t feature : present) {
      const float weight = table[2 * feature], scale = table[2 * feature + 1];
      product += weight * scale;
      squares += scale * scale;
    }
    products[row] = product / std::sqrt(squares);
  }
  return products;
}

}  // namespace hybrid_mt::selection
