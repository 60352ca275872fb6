#include "tables/combine/record_merge.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

constexpr auto kLater = [](const auto* left, const auto* right) {
  return left->record.key > right->record.key;
};

}  // namespace

RecordMerge::RecordMerge(const SpillFile& file, std::span<const SortedRun> runs)
    : file_(file), cursors_(runs.size()) {
  for (size_t run = 0; run < runs.size(); ++run) {
    cursors_[run].unread = runs[run];
    total_bytes_ += runs[run].end - runs[run].begin;
    if (advance(cursors_[run])) heap_.push_back(&cursors_[run]);
  }
  std::ranges::make_heap(heap_, kLater);
}

bool RecordMerge::next(Record& record) {
  if (current_ && !advance(*current_)) current_ = nullptr;
  // Neighbours tend to come from one run, which then costs one comparison each.
  if (!heap_.empty() && (!current_ || kLater(current_, heap_.front()))) {
    std::ranges::pop_heap(heap_, kLater);
    std::swap(current_, heap_.back());
    if (heap_.back()) {
      std::ranges::push_heap(heap_, kLater);
    } else {
      heap_.pop_back();
    }
  }
  if (!current_) return false;
  record = current_->record;
  bytes_given_ += record.stored_size();
  return true;
}

bool RecordMerge::advance(Cursor& cursor) {
  if (cursor.position == cursor.buffer.size() && cursor.unread.begin == cursor.unread.end) {
    return false;
  }
  buffer_at_least(cursor, Record::kHeaderBytes);
  const size_t size = Record::at(cursor.buffer.data() + cursor.position).stored_size();
  buffer_at_least(cursor, size);
  cursor.record = Record::at(cursor.buffer.data() + cursor.position);
  cursor.position += size;
  return true;
}

void RecordMerge::buffer_at_least(Cursor& cursor, size_t bytes) {
  const size_t kept = cursor.buffer.size() - cursor.position;
  if (kept >= bytes) return;
  const size_t more = std::min<uint64_t>(std::max(bytes, kBytesPerRun) - kept,
                                         cursor.unread.end - cursor.unread.begin);
  std::memmove(cursor.buffer.data(), cursor.buffer.data() + cursor.position, kept);
  cursor.buffer.resize(kept + more);
  cursor.position = 0;
  file_.read(cursor.unread.begin, std::span(cursor.buffer).subspan(kept));
  cursor.unread.begin += more;
}

}  // namespace hybrid_mt
