// What a glossary asks of a translation. All texts here are tokens, as the system makes them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hybrid_mt {

// Runs of words. A word may start or end with "*", which stands for another word of a compound.
class Wordings {
 public:
  Wordings() = default;
  explicit Wordings(const std::vector<std::string>& texts);

  bool empty() const { return runs_.empty(); }

  // The length of the longest that `words` starts with, or 0.
  size_t length_at(std::span<const std::string_view> words) const;

 private:
  std::vector<std::vector<std::string>> runs_;
};

// A form of a term, to take the place of a usual translation.
struct Rewrite {
  Rewrite(std::string_view from, std::string_view article, std::string_view form,
          std::string_view stand_ins, float score);

  std::vector<std::string> from;  // With none, it translates the term's source alone.
  std::vector<std::string> to;    // The article, and then the form.
  size_t article_length;
  std::vector<std::string> stand_ins;  // For each of `to`, the word that the models are shown.
  float score;                         // A log probability.
};

struct Term {
  Wordings accepted;  // A phrase that has one of these for the term stays as it is.
  std::vector<Rewrite> rewrites;
  // With this log probability, a phrase that has no usual translation either stays too.
  std::optional<float> exception_score;
};

}  // namespace hybrid_mt
