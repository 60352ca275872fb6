// Extra scores that say which tables hold a pair. The decoder takes their logarithms.
#include <cmath>

#include "tables/combine/method.h"

namespace hybrid_mt {
namespace {

class WithDomainFeatures : public CombinationMethod {
 public:
  WithDomainFeatures(std::shared_ptr<CombinationMethod> base, DomainFeatures kind, size_t tables)
      : base_(std::move(base)),
        kind_(kind),
        feature_count_(kind == DomainFeatures::kSubset ? (size_t{1} << tables) - 1 : tables) {}

  void start_source(std::span<const Pair> pairs) override { base_->start_source(pairs); }

  bool combine(const Pair& pair, CombinedPair& combined) override {
    if (!base_->combine(pair, combined)) return false;
    combined.probabilities.insert(combined.probabilities.end(), feature_count_, 1);
    const auto features = std::span(combined.probabilities).last(feature_count_);
    switch (kind_) {
      case DomainFeatures::kIndicator:
        for (const Entry& entry : pair.entries) features[entry.table] = kFeatureOn;
        break;
      case DomainFeatures::kRatio:
        set_ratios(pair, features);
        break;
      case DomainFeatures::kSubset:
        size_t subset = 0;
        for (const Entry& entry : pair.entries) subset |= size_t{1} << entry.table;
        features[subset - 1] = kFeatureOn;
    }
    return true;
  }

 private:
  static void set_ratios(const Pair& pair, std::span<double> features) {
    double total = 0;
    for (const Entry& entry : pair.entries) total += entry.pair_count();
    if (total == 0) return;
    for (const Entry& entry : pair.entries) {
      features[entry.table] = std::exp(entry.pair_count() / total);
    }
  }

  std::shared_ptr<CombinationMethod> base_;
  DomainFeatures kind_;
  size_t feature_count_;
};

}  // namespace

std::shared_ptr<CombinationMethod> with_domain_features(const TableSet& tables,
                                                        std::shared_ptr<CombinationMethod> base,
                                                        DomainFeatures kind) {
  return std::make_shared<WithDomainFeatures>(std::move(base), kind, tables.size());
}

}  // namespace hybrid_mt
