// The lines of one text table, as entries.
#pragma once

#include "tables/combine/entry.h"
#include "tables/combine/spelling.h"
#include "tables/text_reader.h"

namespace hybrid_mt {

class EntryReader {
 public:
  EntryReader(LineReader& lines, size_t table, TableReader::Kind kind)
      : lines_(lines), reader_(lines, kind), table_(table), kind_(kind) {}

  // The item stays valid until the next call.
  bool next(EntryStore::Item& item) {
    if (!reader_.next(line_)) return false;
    item = {spell(line_.source, source_),
            spell(line_.target, target_),
            {{line_.probabilities, line_.links, line_.counts, {}}, table_, lines_.line_number()}};
    if (kind_ == TableReader::Kind::kReordering) {
      std::swap(item.entry.probabilities, item.entry.reordering);
    }
    return true;
  }

 private:
  LineReader& lines_;
  TableReader reader_;
  size_t table_;
  TableReader::Kind kind_;
  TableLine line_;
  std::string source_;
  std::string target_;
};

}  // namespace hybrid_mt
