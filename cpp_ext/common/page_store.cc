#include "common/page_store.h"

#include <algorithm>
#include <utility>

namespace hybrid_mt {
namespace {

constexpr size_t kLargestSlab = 16 << 20;

}  // namespace

PageStore::Page PageStore::put(std::string_view bytes) {
  const Page page = free_page();
  if (page.memory) {
    std::ranges::copy(bytes, page.memory);
  } else {
    file_->write(page.offset, bytes);
  }
  return page;
}

void PageStore::read(Page page, size_t offset, std::span<char> bytes) const {
  if (page.memory) {
    std::copy_n(page.memory + offset, bytes.size(), bytes.begin());
  } else {
    file_->read(page.offset + offset, bytes);
  }
}

void PageStore::release(std::span<const Page> pages) {
  const std::lock_guard lock(mutex_);
  // Backwards, so that they are used again in their order.
  for (size_t i = pages.size(); i-- > 0;) {
    (pages[i].memory ? free_in_memory_ : free_in_file_).push_back(pages[i]);
  }
}

PageStore::Page PageStore::free_page() {
  const std::lock_guard lock(mutex_);
  const size_t room = (scratch_.memory_bytes - held_bytes_) / kPageBytes * kPageBytes;
  if (free_in_memory_.empty() && room > 0) {
    auto& slab = slabs_.emplace_back(std::min({held_bytes_ + kPageBytes, kLargestSlab, room}));
    held_bytes_ += slab.size();
    for (size_t end = slab.size(); end > 0; end -= kPageBytes) {
      free_in_memory_.push_back({&slab[end - kPageBytes], 0});
    }
  }
  for (std::vector<Page>* pages : {&free_in_memory_, &free_in_file_}) {
    if (pages->empty()) continue;
    const Page page = pages->back();
    pages->pop_back();
    return page;
  }
  if (!file_) file_ = std::make_unique<SpillFile>(scratch_.folder);
  return {nullptr, std::exchange(file_bytes_, file_bytes_ + kPageBytes)};
}

}  // namespace hybrid_mt
