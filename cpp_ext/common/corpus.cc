#include "common/corpus.h"

#include <algorithm>

#include "common/error.h"
#include "common/words.h"

namespace hybrid_mt {

IndexedText::IndexedText(LineReader& lines) : name(lines.name()) {
  std::vector<std::string_view> words;
  std::string buffer;
  for (std::string_view line; lines.next(line);) {
    split_words(line, words);
    const bool escaping = may_need_escapes(line);
    for (const auto word : words) {
      sentences.push(vocabulary.add(escaping ? ordinary_word(word, buffer) : word));
    }
    sentences.end_row();
  }
}

Link parse_link(const LineReader& lines, std::string_view field, size_t source_length,
                size_t target_length) {
  const size_t dash = field.find('-');
  if (dash == field.npos) lines.fail(in_quotes(field) + " is not a link such as '0-1'");
  const size_t source = lines.to_count(field.substr(0, dash));
  const size_t target = lines.to_count(field.substr(dash + 1));
  if (source >= source_length || target >= target_length) {
    lines.fail("link " + std::string(field) + " lies outside its pair, which has " +
               std::to_string(source_length) + " source and " + std::to_string(target_length) +
               " target words (positions count from 0, source first)");
  }
  if (std::max(source, target) > UINT16_MAX) lines.fail("links reach at most position 65535");
  return {static_cast<uint16_t>(source), static_cast<uint16_t>(target)};
}

void require_same_length(const std::string& name, size_t lines, const std::string& other_name,
                         size_t other_lines) {
  if (lines == other_lines) return;
  throw InputError((lines > other_lines ? name : other_name) + ", line " +
                   std::to_string(std::min(lines, other_lines) + 1) +
                   ": unequal line counts: " + name + " has " + std::to_string(lines) + " and " +
                   other_name + " has " + std::to_string(other_lines));
}

AlignedCorpus::AlignedCorpus(LineReader& source_lines, LineReader& target_lines,
                             LineReader& link_lines)
    : source(source_lines), target(target_lines) {
  const size_t pairs = source.sentences.size();
  require_same_length(source.name, pairs, target.name, target.sentences.size());
  std::vector<std::string_view> fields;
  std::vector<Link> row;
  for (std::string_view line; link_lines.next(line);) {
    const size_t pair = links.size();
    if (pair == pairs) continue;  // Only counted, for the error below.
    split_words(line, fields);
    row.clear();
    for (const auto field : fields) {
      row.push_back(parse_link(link_lines, field, source.sentences[pair].size(),
                               target.sentences[pair].size()));
    }
    std::ranges::sort(row);
    row.erase(std::unique(row.begin(), row.end()), row.end());
    for (const Link link : row) links.push(link);
    links.end_row();
  }
  require_same_length(source.name, pairs, link_lines.name(), link_lines.line_number());
}

}  // namespace hybrid_mt
