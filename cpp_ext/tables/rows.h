// Short rows of plain values (phrases, links, counts), each known by a 32-bit id.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/binary_file.h"
#include "common/error.h"
#include "common/hash.h"

namespace hybrid_mt {

inline constexpr uint32_t kNoRow = UINT32_MAX;

// Ids and offsets have 32 bits, which keeps tables and their sorting small.
inline uint32_t table_index(size_t index) {
  if (index >= kNoRow) {
    throw InputError("the table is too large: it may hold about 4 billion words on each side");
  }
  return static_cast<uint32_t>(index);
}

template <class T>
uint64_t hash_row(std::span<const T> row) {
  return hash_bytes({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
}

template <class T>
struct Rows {
  std::vector<T> values;
  std::vector<uint32_t> starts{0};

  size_t size() const { return starts.size() - 1; }
  std::span<const T> operator[](size_t row) const {
    return {values.data() + starts[row], starts[row + 1] - starts[row]};
  }
  void push(std::span<const T> row) {
    values.insert(values.end(), row.begin(), row.end());
    starts.push_back(table_index(values.size()));
  }
  void save(BinaryWriter& writer, const std::string& name) const {
    writer.add(name + ".values", values);
    writer.add(name + ".starts", starts);
  }
};

// Keeps each distinct row once. Ids count from 0 in order of arrival.
template <class T>
class RowPool {
 public:
  uint32_t add(std::span<const T> row) {
    const size_t slot = slot_of(row);
    if (slots_[slot] != kNoRow) return slots_[slot];
    const uint32_t id = slots_[slot] = table_index(rows_.size());
    rows_.push(row);
    if (2 * rows_.size() >= slots_.size()) {
      slots_.assign(2 * slots_.size(), kNoRow);
      for (uint32_t other = 0; other <= id; ++other) slots_[slot_of(rows_[other])] = other;
    }
    return id;
  }

  // The ids here of another pool's rows.
  std::vector<uint32_t> add_all(const RowPool& other) {
    std::vector<uint32_t> ids(other.rows_.size());
    for (size_t row = 0; row < ids.size(); ++row) ids[row] = add(other.rows_[row]);
    return ids;
  }

  uint32_t find(std::span<const T> row) const { return slots_[slot_of(row)]; }  // Or kNoRow.
  const Rows<T>& rows() const { return rows_; }

 private:
  size_t slot_of(std::span<const T> row) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = hash_row(row) & mask;
    while (slots_[slot] != kNoRow && !std::ranges::equal(rows_[slots_[slot]], row)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  Rows<T> rows_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(16, kNoRow);
};

// Rows in a mapped file. Each is checked when it is read, so opening costs nothing.
template <class T>
class StoredRows {
 public:
  StoredRows(const BinaryFile& file, const std::string& name)
      : file_(file),
        values_(file.section<T>(name + ".values")),
        starts_(file.section<uint32_t>(name + ".starts")) {
    if (starts_.empty()) file.damaged("a section has the wrong size");
    // This notices a zeroed end even in a file of version 1, which has no checksum.
    if (starts_.back() != values_.size()) file.damaged("its rows do not fill their section");
  }

  size_t size() const { return starts_.size() - 1; }
  size_t start(size_t row) const { return starts_[row]; }  // Of a row that has been read.
  std::span<const T> operator[](size_t row) const {
    if (row >= size() || starts_[row] > starts_[row + 1] || starts_[row + 1] > values_.size()) {
      file_.damaged("an index points outside it");
    }
    return values_.subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }
  size_t value_count() const { return values_.size(); }

 private:
  const BinaryFile& file_;
  std::span<const T> values_;
  std::span<const uint32_t> starts_;
};

}  // namespace hybrid_mt
