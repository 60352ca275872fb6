// Fill-up (Bisazza et al. 2011) and back-off: each pair comes whole from its first table.
#include "tables/combine/method.h"

namespace hybrid_mt {
namespace {

class FillUp : public CombinationMethod {
 public:
  FillUp(size_t marked_tables, size_t longest_new_source)
      : marked_tables_(marked_tables), longest_new_source_(longest_new_source) {}

  bool combine(const Pair& pair, CombinedPair& combined) override {
    const Entry& first = pair.entries[0];
    const size_t source_length = std::ranges::count(pair.source, ' ') + 1;
    if (first.table > 0 && source_length > longest_new_source_) return false;
    combined.assign(first);
    for (size_t table = 1; table <= marked_tables_; ++table) {
      combined.probabilities.push_back(table == first.table ? kFeatureOn : 1);
    }
    return true;
  }

 private:
  size_t marked_tables_;
  size_t longest_new_source_;
};

}  // namespace

std::shared_ptr<CombinationMethod> fill_up(const TableSet& tables, bool provenance,
                                           size_t longest_new_source) {
  return std::make_shared<FillUp>(provenance ? tables.size() - 1 : 0, longest_new_source);
}

}  // namespace hybrid_mt
