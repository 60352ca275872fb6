// An array that is written once, in order, and may be larger than memory.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "common/binary_file.h"
#include "common/page_store.h"

namespace hybrid_mt {

// The store must outlive it. Many threads may read at once, while none writes. Each has a cache
// line of its own, so that threads can fill neighbours.
template <class T>
class alignas(64) Spool {
 public:
  explicit Spool(PageStore& store) : store_(&store) {}
  Spool(Spool&&) = default;
  ~Spool() { clear(); }

  size_t size() const { return pages_.size() * kPerPage + tail_.size(); }

  void push(const T& value) {
    tail_.push_back(value);
    if (tail_.size() == kPerPage) flush();
  }

  void append(std::span<const T> values) {
    while (!values.empty()) {
      const size_t count = std::min(values.size(), kPerPage - tail_.size());
      tail_.insert(tail_.end(), values.begin(), values.begin() + count);
      values = values.subspan(count);
      if (tail_.size() == kPerPage) flush();
    }
  }

  void read(size_t begin, std::span<T> out) const {
    while (!out.empty()) {
      const size_t page = begin / kPerPage;
      const size_t offset = begin % kPerPage;
      const size_t count = std::min(out.size(), kPerPage - offset);
      if (page == pages_.size()) {
        std::copy_n(tail_.begin() + offset, count, out.begin());
      } else {
        store_->read(pages_[page], offset * sizeof(T),
                     {reinterpret_cast<char*>(out.data()), count * sizeof(T)});
      }
      begin += count;
      out = out.subspan(count);
    }
  }

  std::vector<T> read(size_t begin, size_t end) const {
    std::vector<T> values(end - begin);
    read(begin, values);
    return values;
  }

  // Visits all the values, a stretch at a time.
  template <class Visit>
  void for_each_stretch(const Visit& visit) const {
    std::vector<T> values;
    for (size_t begin = 0; begin < size(); begin += values.size()) {
      values.resize(std::min(size() - begin, 4 * kPerPage));
      read(begin, values);
      visit(std::span<const T>(values));
    }
  }

  // Leaves it empty.
  LargeVector<T> take() {
    LargeVector<T> values(size());
    read(0, values);
    clear();
    return values;
  }

  void clear() {
    store_->release(pages_);
    pages_.clear();
    tail_ = std::vector<T>();
  }

  void save(BinaryWriter& writer, std::string name) const {
    writer.add_stream(std::move(name), size() * sizeof(T), [this](const BinaryWriter::Sink& sink) {
      for_each_stretch([&](std::span<const T> values) { sink(std::as_bytes(values)); });
    });
  }

 private:
  static_assert(std::is_trivially_copyable_v<T>);
  static constexpr size_t kPerPage = PageStore::kPageBytes / sizeof(T);

  void flush() {
    const auto* bytes = reinterpret_cast<const char*>(tail_.data());
    pages_.push_back(store_->put({bytes, kPerPage * sizeof(T)}));
    tail_.clear();
  }

  PageStore* store_;
  std::vector<PageStore::Page> pages_;
  std::vector<T> tail_;
};

template <class T>
std::vector<Spool<T>> spools(PageStore& store, size_t count) {
  std::vector<Spool<T>> made;
  made.reserve(count);
  while (made.size() < count) made.emplace_back(store);
  return made;
}

}  // namespace hybrid_mt
