// Moses's decoder with the feature HybridNNJM. `hybrid-mt moses build` compiles this one file
// against the user's Moses; what can be tested without Moses belongs in phrase_scorer.cc.
#include <cstdlib>
#include <iostream>
#include <map>
#include <new>
#include <stdexcept>

#include "moses/ExportInterface.h"
#include "moses/FF/FFState.h"
#include "moses/FF/StatefulFeatureFunction.h"
#include "moses/Hypothesis.h"
#include "moses/InputType.h"
#include "moses/StaticData.h"
#include "moses/TranslationOption.h"
#include "moses/TranslationOptionList.h"
#include "phrase_scorer.h"

namespace {

using namespace Moses;
namespace ours = hybrid_mt::moses;

// Moses makes millions of these, so each is one block with its words at the end.
struct State : FFState {
  static State* make(size_t length) {
    State* state = ::new (::operator new(sizeof(State) + length * sizeof(uint32_t))) State;
    state->history = {reinterpret_cast<uint32_t*>(state + 1), length};
    return state;
  }
  static void operator delete(void* state) { ::operator delete(state); }

  size_t hash() const override { return history.hash(); }
  bool operator==(const FFState& other) const override {
    return history == static_cast<const State&>(other).history;
  }

  ours::History history;
};

// Moses ranks options and sums future costs by an estimate that it fixes before any feature sees
// the sentence, and has no setter. Without our share in it, the search loses over a BLEU point.
struct OptionEstimate : TranslationOption {
  static float& of(TranslationOption& option) { return option.*&OptionEstimate::m_futureScore; }
};

class HybridNNJM : public StatefulFeatureFunction {
 public:
  explicit HybridNNJM(const std::string& line) : StatefulFeatureFunction(1, line) {
    ReadParameters();
    if (path_.empty()) fail("the feature line needs path=");
    if (GetNumScoreComponents() != 1) fail("num-features must be 1");
  }

  void SetParameter(const std::string& key, const std::string& value) override {
    if (key == "path") {
      path_ = value;
    } else if (key == "bilingual-nplm") {
      if (value != "true" && value != "false") fail(key + " must be true or false");
      as_bilingual_nplm_ = value == "true";
    } else if (key == "input-factor" || key == "output-factor") {
      size_t& factor = key == "input-factor" ? input_factor_ : output_factor_;
      factor = std::strtoul(value.c_str(), nullptr, 10);
      if (std::to_string(factor) != value || factor >= MAX_NUM_FACTORS) {
        fail(key + " must be a number below " + std::to_string(MAX_NUM_FACTORS));
      }
    } else if (key == "tuneable" || key == "verbosity") {
      StatefulFeatureFunction::SetParameter(key, value);
    } else {
      fail("unknown key '" + key + "'; the keys are path, bilingual-nplm, input-factor, " +
           "output-factor, name and tuneable");
    }
  }

  void Load(const AllOptions::ptr& options) override {
    m_options = options;
    if (is_syntax(options->search.algo)) fail("only phrase-based search is supported");
    if (options->input.input_type != SentenceInput) fail("only sentences are supported as input");
    guarded([&] { model_.reset(new ours::Model(path_.c_str(), as_bilingual_nplm_)); });
  }

  bool IsUseable(const FactorMask& mask) const override { return mask[output_factor_]; }

  void InitializeForInput(const ttasksptr&) override { scorer().reset(); }

  void EvaluateTranslationOptionListWithSourceContext(
      const InputType& input, const TranslationOptionList& options) const override {
    if (as_bilingual_nplm_) return;
    const float weight = StaticData::Instance().GetWeight(this);
    guarded([&] {
      for (TranslationOption* option : options) {
        const auto& phrases = pair(option->GetSourceWordsRange(), option->GetTargetPhrase());
        OptionEstimate::of(*option) += weight * scorer_for(input).guess(phrases);
      }
    });
  }

  const FFState* EmptyHypothesisState(const InputType& input) const override {
    guarded([&] { scorer_for(input); });
    State* state = State::make(model_->history_length());
    model_->start(state->history);
    return state;
  }

  FFState* EvaluateWhenApplied(const Hypothesis& hypothesis, const FFState* before,
                               ScoreComponentCollection* scores) const override {
    ours::PhraseScorer& sentence = *scorer();
    // Each translation option has its own phrase, which stays in place throughout the search.
    const TargetPhrase& target = hypothesis.GetCurrTargetPhrase();
    const ours::PhraseScorer::Phrase* phrase = sentence.find(&target);
    if (phrase == nullptr) {
      const Range& range = hypothesis.GetCurrSourceWordsRange();
      guarded([&] { phrase = sentence.add(&target, pair(range, target)); });
    }
    const ours::History history = static_cast<const State*>(before)->history;
    State* after = State::make(history.length);
    scores->PlusEquals(
        this, sentence.extend(*phrase, hypothesis.IsSourceCompleted(), history, after->history));
    return after;
  }

  FFState* EvaluateWhenApplied(const ChartHypothesis&, int,
                               ScoreComponentCollection*) const override {
    fail("only phrase-based search is supported");
  }

 private:
  // Moses translates a sentence on one thread from start to end.
  std::unique_ptr<ours::PhraseScorer>& scorer() const {
    thread_local std::map<const HybridNNJM*, std::unique_ptr<ours::PhraseScorer>> scorers;
    return scorers[this];
  }

  ours::PhraseScorer& scorer_for(const InputType& input) const {
    std::unique_ptr<ours::PhraseScorer>& current = scorer();
    if (!current) {
      std::vector<ours::Text> words;
      for (size_t i = 0; i < input.GetSize(); ++i) {
        words.push_back(text(input.GetWord(i), input_factor_, "input"));
      }
      current.reset(new ours::PhraseScorer(*model_, words));
    }
    return *current;
  }

  const ours::PhrasePair& pair(const Range& range, const TargetPhrase& phrase) const {
    thread_local ours::PhrasePair pair;
    pair.source_begin = range.GetStartPos();
    pair.source_end = range.GetEndPos() + 1;
    pair.target.clear();
    for (size_t i = 0; i < phrase.GetSize(); ++i) {
      pair.target.push_back(text(phrase.GetWord(i), output_factor_, "output"));
    }
    pair.links.assign(phrase.GetAlignTerm().begin(), phrase.GetAlignTerm().end());
    // Moses may take a point beyond the phrase's end for a non-terminal's.
    for (const auto& link : phrase.GetAlignNonTerm()) pair.links.push_back(link);
    return pair;
  }

  ours::Text text(const Word& word, size_t factor, const char* side) const {
    if (word[factor] == nullptr) {
      fail(std::string("the ") + side + " has no factor " + std::to_string(factor) + "; set " +
           side + "-factor=");
    }
    const StringPiece letters = word[factor]->GetString();
    return {letters.data(), static_cast<size_t>(letters.size())};
  }

  template <class Work>
  void guarded(Work work) const {
    try {
      work();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }

  // Moses catches nothing on its worker threads, so an exception would end in an abort.
  [[noreturn]] void fail(const std::string& cause) const {
    std::cerr << "\nerror: " + GetScoreProducerDescription() + ": " + cause + "\n";
    std::_Exit(EXIT_FAILURE);
  }

  std::string path_;
  bool as_bilingual_nplm_ = false;
  size_t input_factor_ = 0;
  size_t output_factor_ = 0;
  std::unique_ptr<ours::Model> model_;
};

}  // namespace

// The linker sends Moses's calls of FeatureRegistry::Construct here, so Moses needs no change.
void construct_in_moses(FeatureRegistry*, const std::string&,
                        const std::string&) asm("__real_" CONSTRUCT_SYMBOL);
void construct(FeatureRegistry*, const std::string&,
               const std::string&) asm("__wrap_" CONSTRUCT_SYMBOL);

void construct(FeatureRegistry* registry, const std::string& type, const std::string& line) {
  if (type != "HybridNNJM") return construct_in_moses(registry, type, line);
  HybridNNJM* feature = new HybridNNJM(line);
  FeatureFunction::Register(feature);
  StaticData& data = StaticData::InstanceNonConst();
  const std::string& name = feature->GetScoreProducerDescription();
  const std::vector<float> weights = data.GetParameter()->GetWeights(name);
  if (weights.size() != 1) throw std::runtime_error("[weight] needs one weight for " + name);
  data.SetWeights(feature, weights);
}

int main(int argc, const char** argv) { return decoder_main(argc, argv); }
