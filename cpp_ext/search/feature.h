// The one interface between the search and its models.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "common/bounded.h"
#include "search/option.h"

namespace hybrid_mt {

// Hypotheses recombine when they cover the same words and every feature's state is equal.
using StateWord = uint32_t;

// Collects one feature's values. The search needs only their weighted sum; the values themselves
// are kept when a finished derivation is scored again for output.
struct Tally {
  const float* weights;
  float score = 0;  // Not beside `outlook`: reading both at once would stall on their writes.
  float* values = nullptr;
  float outlook = 0;  // What later steps are expected to add. It steers pruning, and nothing else.

  void add(size_t index, float value) {
    score += weights[index] * value;
    if (values) values[index] += value;
  }
  void expect(size_t index, float value) { outlook += weights[index] * value; }
};

struct Step {
  const Option& option;
  const Coverage& coverage;  // With the option.
  bool last;
};

struct Extension {
  Step step;
  const StateWord* before;
  StateWord* after;
  Tally tally;
};

// A feature at work on one sentence, on one thread.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // add() what is certain without context, and expect() the rest. Their sum decides which entries
  // pass the table limit, and is cached across sentences, so it may depend on the phrase alone.
  virtual void score_alone(const Option&, Tally&) {}

  // Likewise for many, with a tally each.
  virtual void score_all_alone(std::span<const Option> options, std::span<Tally> tallies) {
    for (size_t i = 0; i < options.size(); ++i) score_alone(options[i], tallies[i]);
  }

  // Called once for each option that passed, in order of index. It may expect() more.
  virtual void admit(const Option&, Tally&) {}

  virtual void start(StateWord*) {}
  virtual void extend(const Step&, const StateWord* /*before*/, StateWord* /*after*/, Tally&) {}

  // A whole stack's worth at once, for a model that can overlap its waits for memory.
  virtual void extend_all(std::span<Extension> extensions) {
    for (Extension& one : extensions) extend(one.step, one.before, one.after, one.tally);
  }
};

// Immutable, and shared by threads and decoders.
class Feature {
 public:
  struct Shape {
    size_t value_count = 1;
    Stage stage = kNever;
    size_t state_size = 0;
  };

  explicit Feature(Shape shape) : shape(shape) {}
  virtual ~Feature() = default;

  // The sentence outlives the scorer.
  virtual std::unique_ptr<Scorer> scorer(const Sentence& sentence) const = 0;

  const Shape shape;
};

}  // namespace hybrid_mt
