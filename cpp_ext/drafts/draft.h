#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hybrid_mt {

// Another engine's translation of the sentence.
struct Draft {
  std::string target;  // Tokens, as the system makes them. One that holds U+FFFD is not followed.
  float share;         // Of the probability of all the sentence's drafts.
};

struct Drafts {
  std::vector<Draft> drafts;
  float reliance = 0;       // How much more closely than usual this sentence should follow them.
  bool are_short = false;   // They are shorter than a whole translation should be.
  bool is_foreign = false;  // The table knows too little of this sentence to find fault with them.
  std::vector<uint32_t> doubted;  // The source words that the table alone must translate.
};

}  // namespace hybrid_mt
