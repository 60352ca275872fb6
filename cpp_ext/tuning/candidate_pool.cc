#include "tuning/candidate_pool.h"

#include <stdexcept>

#include "common/hash.h"

namespace hybrid_mt {

CandidatePool::CandidatePool(const std::vector<std::string>& references) {
  for (const std::string& reference : references) {
    sentences_.push_back({BleuReference(reference), {}, {}, {}});
  }
}

double CandidatePool::extend(Decoder& decoder, const std::vector<std::string>& sources,
                             size_t n_best, size_t threads, const Progress& progress) {
  if (sources.size() != sentences_.size()) throw std::invalid_argument("one source per reference");
  std::vector<std::string> best(sources.size());
  const auto decode = [&](size_t sentence) {
    const auto translations = decoder.decode(sources[sentence], n_best);
    best[sentence] = translations[0].text;
    for (const Translation& translation : translations) {
      add(sentence, translation.text, translation.values);
    }
  };
  parallel_for(sources.size(), threads, decode, progress);
  return bleu(best);
}

double CandidatePool::bleu(const std::vector<std::string>& texts) const {
  BleuCounts total;
  for (size_t i = 0; i < sentences_.size(); ++i)
    total += sentences_[i].reference.counts(texts.at(i));
  return total.bleu();
}

void CandidatePool::add(size_t sentence, std::string_view text, const std::vector<float>& values) {
  Candidates& candidates = sentences_.at(sentence);
  uint64_t hash = hash_bytes(text);
  for (const float value : values) hash = hash_combine(hash, std::bit_cast<uint32_t>(value));
  if (!candidates.seen.insert(hash).second) return;
  candidates.values.insert(candidates.values.end(), values.begin(), values.end());
  candidates.counts.push_back(candidates.reference.counts(text));
}

size_t CandidatePool::size() const {
  size_t total = 0;
  for (const Candidates& candidates : sentences_) total += candidates.counts.size();
  return total;
}

}  // namespace hybrid_mt
