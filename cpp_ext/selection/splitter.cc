#include "selection/splitter.h"

#include <algorithm>
#include <stdexcept>

#include "text/escaping.h"

namespace hybrid_mt::selection {

using text::Text;
using text::TextView;

Splitter::Splitter(const std::map<std::string, std::string>& folds, std::string_view solo)
    : kinds_(0x3001, kLetter) {
  for (const char32_t c : text::from_utf8(solo)) {
    if (c >= kinds_.size()) kinds_.resize(c + 1, kLetter);
    kinds_[c] = kSolo;
  }
  for (char32_t c = 0; c < kinds_.size(); ++c) {
    if (text::is_space(c) || text::is_control(c)) kinds_[c] = kSpace;
  }
  for (const auto& [from, to] : folds) {
    const char32_t c = text::from_utf8(from).at(0);
    if (c >= fold_numbers_.size()) fold_numbers_.resize(c + 1);
    folds_.push_back(text::from_utf8(to));
    fold_numbers_[c] = folds_.size();
    longest_fold_ = std::max(longest_fold_, folds_.back().size());
  }
  for (char32_t c = 0; c < 0x80; ++c) {
    if (fold(c).size() != 1 || fold(c)[0] >= 0x80) {
      throw std::invalid_argument("an ASCII character must fold to one ASCII character");
    }
    ascii_folds_[c] = fold(c)[0];
  }
}

TextView Splitter::fold(const char32_t& c) const {
  if (c >= fold_numbers_.size() || fold_numbers_[c] == 0) return {&c, 1};
  return folds_[fold_numbers_[c] - 1];
}

TextView Splitter::split(std::string_view line, SplitBuffer& buffer) const {
  std::string unescaped;
  if (line.find('&') != line.npos) {
    line = unescaped = text::to_utf8(text::unescape(line));
  }
  const size_t room = 2 * longest_fold_ * line.size() + 4;
  if (buffer.characters.size() < room) buffer.characters.resize(room);
  char32_t* out = buffer.characters.data();
  *out++ = ' ';
  bool in_word = false;
  // Writes first and advances by arithmetic, since no branch could predict where words end.
  const auto emit = [&](char32_t c, Kind kind) {
    *out = ' ';
    out += in_word & (kind != kLetter);
    out[0] = c;
    out[1] = ' ';
    out += (kind != kSpace) + (kind == kSolo);
    in_word = kind == kLetter;
  };
  const Kind* const kinds = kinds_.data();
  for (const char *next = line.data(), *end = next + line.size(); next < end;) {
    if (const unsigned char byte = *next; byte < 0x80) [[likely]] {
      emit(ascii_folds_[byte], kinds[ascii_folds_[byte]]);
      ++next;
    } else {
      const char32_t original = text::read_utf8(next);
      for (const char32_t c : fold(original)) emit(c, kind(c));
    }
  }
  emit(' ', kSpace);
  return {buffer.characters.data(), out};
}

std::span<const uint64_t> Splitter::hash_words(TextView split, SplitBuffer& buffer) {
  constexpr uint64_t kSeed = 0x243F6A8885A308D3ULL;
  if (buffer.hashes.size() < split.size()) buffer.hashes.resize(split.size());
  uint64_t* out = buffer.hashes.data();
  uint64_t hash = 0;
  for (const char32_t c : split.substr(1)) {
    const uint64_t ends_word = c == ' ';
    *out = hash | 1;
    out += ends_word;
    hash = (hash + kSeed + c) * 0x9E3779B97F4A7C15ULL & (ends_word - 1);
  }
  return {buffer.hashes.data(), out};
}

bool Splitter::has_words(std::string_view line) const {
  for (const char *next = line.data(), *end = next + line.size(); next < end;) {
    const char32_t original = text::read_utf8(next);
    for (const char32_t c : fold(original)) {
      if (kind(c) != kSpace) return true;
    }
  }
  return false;
}

}  // namespace hybrid_mt::selection
