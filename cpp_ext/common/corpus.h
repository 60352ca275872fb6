// Tokenised text as word ids: what every training stage starts from.
#pragma once

#include <compare>
#include <cstdint>

#include "common/ragged.h"
#include "common/text_io.h"
#include "common/vocabulary.h"

namespace hybrid_mt {

// Words are split by split_words() and spelled by ordinary_word(), so none is a marker.
struct IndexedText {
  IndexedText() = default;
  explicit IndexedText(LineReader& lines);

  std::string name;
  Vocabulary vocabulary;
  Ragged<WordId> sentences;
};

struct Link {
  uint16_t source;
  uint16_t target;
  auto operator<=>(const Link&) const = default;
};

// Parses "3-4", and fails on a link outside sentences or phrases of these lengths.
Link parse_link(const LineReader& lines, std::string_view field, size_t source_length,
                size_t target_length);

// Throws unless two files that belong together have as many lines.
void require_same_length(const std::string& name, size_t lines, const std::string& other_name,
                         size_t other_lines);

// Every link lies within its pair. A pair's links are distinct and sorted.
struct AlignedCorpus {
  AlignedCorpus(LineReader& source_lines, LineReader& target_lines, LineReader& link_lines);
  size_t size() const { return links.size(); }

  IndexedText source;
  IndexedText target;
  Ragged<Link> links;
};

}  // namespace hybrid_mt
