// Linear interpolation (Sennrich 2012).
#include "tables/combine/weights.h"

namespace hybrid_mt {
namespace {

class Interpolation : public CombinationMethod {
 public:
  explicit Interpolation(TableWeights weights) : weights_(std::move(weights)) {}

  bool combine(const Pair& pair, CombinedPair& combined) override {
    combined.assign(pair.entries[0]);
    combined.probabilities.resize(weights_.size());
    for (size_t score = 0; score < weights_.size(); ++score) {
      combined.probabilities[score] = interpolated(pair, score, weights_[score]);
    }
    const auto& direct = weights_[weights_.size() > kDirect ? kDirect : kInverse];
    mix_reordering(
        pair, [&](const Entry& entry) { return direct[entry.table]; },
        [](const Entry& entry, size_t i) { return entry.reordering[i]; }, combined.reordering);
    return true;
  }

 private:
  TableWeights weights_;
};

}  // namespace

std::shared_ptr<CombinationMethod> interpolation(const TableSet& tables, TableWeights weights) {
  check_shape(weights, tables, 1);
  return std::make_shared<Interpolation>(std::move(weights));
}

Evidence interpolation_evidence(const TableSet& tables, const DevPairs& dev, size_t score) {
  if (score >= tables.score_count()) throw std::out_of_range("no such score");
  Evidence evidence;
  const std::vector<double> ones(tables.size(), 1);
  dev.for_each_known(tables.size(), [&](const DevPair& pair) {
    std::vector<double> values(tables.size());
    for (const Entry& entry : pair.entries) values[entry.table] = entry.probabilities[score];
    evidence.add_pair(pair.occurrences, values, ones);
  });
  return evidence;
}

}  // namespace hybrid_mt
