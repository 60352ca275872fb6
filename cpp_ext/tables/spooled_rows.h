// Rows that are only written, and may be larger than memory.
#pragma once

#include "common/spool.h"
#include "tables/rows.h"

namespace hybrid_mt {

template <class T>
struct SpooledRows {
  explicit SpooledRows(PageStore& pages) : values(pages), starts(pages) { starts.push(0); }

  void push_all(const Rows<T>& rows) {
    for (size_t row = 1; row <= rows.size(); ++row) {
      starts.push(table_index(values.size() + rows.starts[row]));
    }
    values.append(rows.values);
  }
  void save(BinaryWriter& writer, const std::string& name) const {
    values.save(writer, name + ".values");
    starts.save(writer, name + ".starts");
  }

  Spool<T> values;
  Spool<uint32_t> starts;
};

}  // namespace hybrid_mt
