#include "tables/combine/target_totals.h"

#include <array>
#include <numeric>

namespace hybrid_mt {
namespace {

constexpr size_t kPairsPerReport = 1 << 16;

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T take(std::string_view& bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

std::array<unsigned char, 8> sortable(uint64_t number) {
  std::array<unsigned char, 8> bytes;
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = number >> (56 - 8 * i);
  return bytes;
}

}  // namespace

TargetTotals::TargetTotals(const Scratch& scratch, std::vector<double> weights)
    : weights_(std::move(weights)), by_target_(scratch), by_number_(scratch) {}

void TargetTotals::add(const Pair& pair) {
  payload_ = bytes_of(pair_count_++);
  for (const Entry& entry : pair.entries) {
    payload_ += bytes_of(table_index(entry.table));
    payload_ += bytes_of(entry.counts[kTargetCount]);
  }
  by_target_->add({pair.target, payload_});
}

void TargetTotals::finish(const Progress& progress) {
  std::string target;
  std::vector<uint64_t> numbers;
  std::vector<double> counts(weights_.size());
  const auto end_target = [&] {
    const double total = std::inner_product(counts.begin(), counts.end(), weights_.begin(), 0.0);
    for (const uint64_t number : numbers) {
      by_number_.add({bytes_of(sortable(number)), bytes_of(total)});
    }
    numbers.clear();
    std::ranges::fill(counts, 0);
  };
  RecordMerge merge = by_target_->sorted(part_of(progress, 0, 0));
  size_t done = 0;
  for (Record record; merge.next(record);) {
    if (record.key != target) {
      end_target();
      target = record.key;
    }
    numbers.push_back(take<uint64_t>(record.payload));
    while (!record.payload.empty()) {
      double& count = counts[take<uint32_t>(record.payload)];
      count = std::max(count, take<double>(record.payload));
    }
    if (++done % kPairsPerReport == 0 && progress) progress(merge.share_done());
  }
  end_target();
  by_target_.reset();
  totals_.emplace(by_number_.sorted(part_of(progress, 1, 1)));
}

double TargetTotals::next() {
  Record record;
  if (!totals_->next(record)) throw std::logic_error("there are more pairs than were added");
  return take<double>(record.payload);
}

}  // namespace hybrid_mt
