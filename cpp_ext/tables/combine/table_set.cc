#include "tables/combine/table_set.h"

#include <tuple>

namespace hybrid_mt {
namespace {

using Kind = TableReader::Kind;

constexpr size_t kLinesPerReport = 1 << 16;

bool is_reordering_line(const Entry& entry) { return entry.probabilities.empty(); }

}  // namespace

TableSet::TableSet(Scratch scratch, Needs needs, DevPairs* dev)
    : scratch_(scratch), needs_(needs), dev_(dev), sorter_(std::move(scratch)) {}

void TableSet::add_text(LineReader& phrases, LineReader* reordering, const Progress& lines_read) {
  files_.push_back({phrases.name(), reordering ? reordering->name() : ""});
  read_lines({phrases, size() - 1, Kind::kPhrases}, lines_read);
  if (reordering) read_lines({*reordering, size() - 1, Kind::kReordering}, lines_read);
}

void TableSet::read_lines(EntryReader reader, const Progress& lines_read) {
  for (EntryStore::Item item; reader.next(item);) sorter_.add(admit(item, packer_, lines_read));
  sorter_.spill();
}

void TableSet::stream_text(LineReader& phrases, LineReader* reordering) {
  files_.push_back({phrases.name(), reordering ? reordering->name() : ""});
  const auto start = [&](LineReader& lines, Kind kind) {
    streams_.push_back(Stream{EntryReader(lines, size() - 1, kind)});
    advance(streams_.back(), {});
  };
  start(phrases, Kind::kPhrases);
  if (reordering) start(*reordering, Kind::kReordering);
  if (has_phrase_penalty_) throw CannotStream("only the last line settles the phrase penalty");
}

bool TableSet::advance(Stream& stream, const Progress& lines_read) {
  EntryStore::Item item;
  if (!stream.reader.next(item)) return false;
  stream.turn = !stream.turn;
  const Record record = admit(item, stream.packers[stream.turn], lines_read);
  if (record.key < stream.record.key) throw CannotStream("a table is not sorted");
  stream.record = record;
  return true;
}

void TableSet::add_stored(const PhraseTable& table, const std::string& name,
                          const Progress& lines_read) {
  files_.push_back({name, name});
  std::vector<PhraseEntry> entries;
  std::vector<double> probabilities;
  std::vector<double> reordering;
  std::string source;
  std::string target;
  size_t line = 0;
  for (size_t phrase = 0; phrase < table.phrase_count(); ++phrase) {
    spell(table.source(phrase), table.source_vocabulary(), source);
    table.entries(phrase, entries);
    for (const PhraseEntry& entry : entries) {
      to_probabilities(entry.scores, probabilities);
      to_probabilities(entry.reordering, reordering);
      const Entry values{
          {probabilities, entry.links, entry.counts, reordering}, size() - 1, ++line};
      spell(entry.target, table.target_vocabulary(), target);
      sorter_.add(admit({source, target, values}, packer_, lines_read));
    }
  }
  sorter_.spill();
}

Record TableSet::admit(const EntryStore::Item& item, EntryPacker& packer,
                       const Progress& lines_read) {
  const auto& [source, target, entry] = item;
  if (!is_reordering_line(entry)) {
    check(entry);
    ++entry_count_;
    if (dev_) dev_->observe(source, target, entry);
  }
  Files& files = files_[entry.table];
  ++(is_reordering_line(entry) ? files.reordering_lines : files.phrase_lines);
  if (++lines_read_ % kLinesPerReport == 0 && lines_read) lines_read(lines_read_);
  return packer.pack(source, target, entry);
}

void TableSet::check(const Entry& entry) {
  const size_t scores = entry.probabilities.size();
  if (score_count_ != 0 && scores != score_count_) {
    fail(entry, "expected " + std::to_string(score_count_) + " scores as in " + files_[0].phrases +
                    ", found " + std::to_string(scores));
  }
  score_count_ = scores;
  has_phrase_penalty_ &= scores == kStandardScores + 1 && entry.probabilities.back() == kFeatureOn;

  if (needs_ == Needs::kScores) return;
  if (scores < kStandardScores) {
    fail(entry, "this method needs Moses's 4 scores, found " + std::to_string(scores));
  }
  if (entry.counts.size() <= kSourceCount) {
    fail(entry,
         "the counts are missing; this method needs the target's and the source's in "
         "column 5");
  }
  if (entry.counts[kTargetCount] == 0 || entry.counts[kSourceCount] == 0) {
    fail(entry, "a phrase that is in the table cannot have the count 0");
  }
  if (entry.links.empty()) {
    fail(entry, "the word links are missing; this method needs them in column 4");
  }
  if (needs_ == Needs::kPairCounts && !entry.has_pair_count()) {
    fail(entry, "the pair's count is missing; Good-Turing smoothing needs it as the third count");
  }
}

template <class Take>
void TableSet::for_each_record(const Take& take, const Progress& progress) {
  while (!streams_.empty()) {
    const auto least = std::ranges::min_element(
        streams_, {}, [](const Stream& stream) { return stream.record.key; });
    take(least->record);
    if (!advance(*least, progress)) streams_.erase(least);
  }
  RecordMerge merge = sorter_.sorted(progress);
  size_t lines = 0;
  for (Record record; merge.next(record);) {
    take(record);
    if (++lines % kLinesPerReport == 0 && progress) progress(merge.share_done());
  }
}

void TableSet::for_each_source(const Visit& visit, const Progress& progress) {
  for (Files& files : files_) files.joined_lines = 0;
  EntryStore store;
  std::string source;
  std::vector<Entry> entries;
  std::vector<Pair> pairs;
  const auto visit_stored = [&] {
    group_pairs(store, entries, pairs);
    if (!pairs.empty()) visit(pairs);
    store.clear();
  };
  const auto take = [&](const Record& record) {
    if (source_of(record) != source) {
      visit_stored();
      source = source_of(record);
    }
    store.add(record);
  };
  for_each_record(take, progress);
  visit_stored();
  check_reordering_fits();
}

// Either file may have been pruned, but then most lines of the shorter are in the longer.
void TableSet::check_reordering_fits() const {
  for (const Files& files : files_) {
    if (2 * files.joined_lines < std::min(files.phrase_lines, files.reordering_lines)) {
      throw InputError(files.reordering + ": only " + std::to_string(files.joined_lines) +
                       " of its " + std::to_string(files.reordering_lines) + " pairs are in " +
                       files.phrases +
                       "; give the reordering tables in the order of their phrase tables");
    }
  }
}

void TableSet::group_pairs(const EntryStore& store, std::vector<Entry>& entries,
                           std::vector<Pair>& pairs) {
  pairs.clear();
  entries.resize(store.size());
  for (size_t index = 0; index < store.size(); ++index) {
    const EntryStore::Item item = store[index];
    entries[index] = item.entry;
    if (pairs.empty() || pairs.back().target != item.target) {
      pairs.push_back({item.source, item.target, {&entries[index], 0}});
    }
    pairs.back().entries = {pairs.back().entries.data(), pairs.back().entries.size() + 1};
  }
  std::span<Entry> rest = entries;
  for (Pair& pair : pairs) {
    const auto lines = rest.first(pair.entries.size());
    rest = rest.subspan(lines.size());
    pair.entries = lines.first(join_lines(pair, lines));
  }
  std::erase_if(pairs, [](const Pair& pair) { return pair.entries.empty(); });
}

// Leaves one entry for each table at the front, with its reordering scores, and returns how many.
size_t TableSet::join_lines(const Pair& pair, std::span<Entry> lines) {
  if (lines.size() == 1) return !is_reordering_line(lines[0]);
  std::ranges::sort(lines, {}, [](const Entry& entry) {
    return std::tuple(entry.table, is_reordering_line(entry), entry.line);
  });
  for (size_t i = 1; i < lines.size(); ++i) {
    const Entry& earlier = lines[i - 1];
    if (earlier.table == lines[i].table &&
        is_reordering_line(earlier) == is_reordering_line(lines[i])) {
      fail(lines[i], "the pair " +
                         in_quotes(std::string(pair.source) + " ||| " + std::string(pair.target)) +
                         " is already on line " + std::to_string(earlier.line));
    }
  }
  size_t kept = 0;
  for (const Entry& line : lines) {
    if (!is_reordering_line(line)) {
      lines[kept++] = line;
    } else if (kept > 0 && lines[kept - 1].table == line.table) {
      lines[kept - 1].reordering = line.reordering;
      ++files_[line.table].joined_lines;
    }
  }
  return kept;
}

void TableSet::fail(const Entry& entry, const std::string& cause) const {
  const Files& names = files_[entry.table];
  throw InputError((is_reordering_line(entry) ? names.reordering : names.phrases) + ", line " +
                   std::to_string(entry.line) + ": " + cause);
}

}  // namespace hybrid_mt
