#include "tables/combine/record_sorter.h"

#include <algorithm>
#include <utility>

#include "common/runs.h"

namespace hybrid_mt {
namespace {

constexpr size_t kLargestBlock = 1 << 20;
constexpr size_t kDeepestChunk = 256;  // Bounds the recursion.

struct Item {
  uint64_t chunk;
  const char* stored;

  std::string_view key() const { return Record::at(stored).key; }
};

uint64_t chunk_at(std::string_view key, size_t depth) {
  uint64_t chunk = 0;
  for (size_t i = depth; i < depth + sizeof chunk; ++i) {
    chunk = chunk << 8 | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0);
  }
  return chunk;
}

// Eight bytes of the keys at a time, so that comparisons do not touch the records.
void sort_from(size_t depth, std::span<Item> items) {
  size_t longest = 0;
  if (items.size() > 8 && depth < kDeepestChunk) {
    for (Item& item : items) {
      item.chunk = chunk_at(item.key(), depth);
      longest = std::max(longest, item.key().size());
    }
  }
  if (longest <= depth) {
    std::ranges::sort(items, {}, &Item::key);
    return;
  }
  std::ranges::sort(items, {}, &Item::chunk);
  for_each_run(items, &Item::chunk, [&](std::span<Item> same) {
    if (same.size() > 1) sort_from(depth + sizeof(Item::chunk), same);
  });
}

std::vector<Item> sorted_items(const std::vector<std::string>& blocks, size_t count) {
  std::vector<Item> items;
  items.reserve(count);
  for (const std::string& block : blocks) {
    for (size_t at = 0; at < block.size(); at += Record::at(&block[at]).stored_size()) {
      items.push_back({0, &block[at]});
    }
  }
  sort_from(0, items);
  return items;
}

}  // namespace

RecordSorter::RecordSorter(Scratch scratch)
    : scratch_(std::move(scratch)),
      block_bytes_(std::min(kLargestBlock, scratch_.memory_bytes / 16)),
      file_(std::make_unique<SpillFile>(scratch_.folder)) {}

void RecordSorter::add(const Record& record) {
  const size_t size = record.stored_size();
  if (blocks_.empty() || blocks_.back().size() + size > blocks_.back().capacity()) {
    // Holding records that came in order would gain nothing.
    const size_t needed = held_bytes_ + held_count_ * sizeof(Item) + 3 * block_bytes_;
    if (in_order_ || needed > scratch_.memory_bytes / 4 * 3) spill();
    blocks_.emplace_back().reserve(std::max(block_bytes_, size));
    held_bytes_ += blocks_.back().capacity();
  }
  std::string& block = blocks_.back();
  record.append_to(block);
  in_order_ = in_order_ && last_added_ <= record.key;
  last_added_ = Record::at(&block[block.size() - size]).key;
  ++held_count_;
}

void RecordSorter::spill() {
  if (blocks_.empty()) return;
  const auto items = in_order_ ? std::vector<Item>() : sorted_items(blocks_, held_count_);
  const std::string_view first = in_order_ ? Record::at(blocks_[0].data()).key : items[0].key();
  if (runs_.empty() || first < last_spilled_) runs_.push_back({file_->size(), 0});
  last_spilled_ = in_order_ ? last_added_ : items.back().key();
  if (in_order_) {
    for (const std::string& block : blocks_) file_->append(block);
  } else {
    for (const Item& item : items) write(Record::at(item.stored));
    flush();
  }
  runs_.back().end = file_->size();
  blocks_.clear();
  held_bytes_ = held_count_ = 0;
  in_order_ = true;
  last_added_ = {};
}

RecordMerge RecordSorter::sorted(const Progress& progress) {
  spill();
  const size_t at_once = std::max<size_t>(2, scratch_.memory_bytes / 4 / RecordMerge::kBytesPerRun);
  while (runs_.size() > at_once) merge_runs(at_once, progress);
  return {*file_, runs_};
}

void RecordSorter::write(const Record& record) {
  record.append_to(unwritten_);
  if (unwritten_.size() >= block_bytes_ / 2) flush();
}

void RecordSorter::flush() {
  file_->append(unwritten_);
  unwritten_.clear();
}

void RecordSorter::merge_runs(size_t at_once, const Progress& progress) {
  const auto file = std::exchange(file_, std::make_unique<SpillFile>(scratch_.folder));
  const auto runs = std::exchange(runs_, {});
  for (size_t first = 0; first < runs.size(); first += at_once) {
    RecordMerge merge(*file,
                      std::span(runs).subspan(first, std::min(at_once, runs.size() - first)));
    const uint64_t begin = file_->size();
    for (Record record; merge.next(record);) {
      write(record);
      if (unwritten_.empty() && progress) progress(0);
    }
    flush();
    runs_.push_back({begin, file_->size()});
  }
}

}  // namespace hybrid_mt
