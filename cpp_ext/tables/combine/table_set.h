// The tables to combine: each is read once, and all are walked together in sorted order.
#pragma once

#include <functional>
#include <list>
#include <stdexcept>

#include "tables/combine/dev_pairs.h"
#include "tables/combine/entry_reader.h"
#include "tables/combine/record_sorter.h"
#include "tables/phrase_table.h"

namespace hybrid_mt {

// What a method needs on every line. Each includes those before it.
enum class Needs { kScores, kCountsAndLinks, kPairCounts };

struct CannotStream : std::runtime_error {
  using runtime_error::runtime_error;
};

class TableSet {
 public:
  using Visit = std::function<void(std::span<const Pair>)>;

  // `dev` may be null. It is shown every entry as it is read.
  TableSet(Scratch scratch, Needs needs, DevPairs* dev);

  // `reordering` may be null. Its lines for pairs that the phrase table lacks are ignored.
  void add_text(LineReader& phrases, LineReader* reordering, const Progress& lines_read);
  // Instead of add_text(), for every table. The lines are merged as they are read, so they can be
  // visited once only, and progress counts lines. Throws CannotStream, now or during the visit, if
  // a table is not sorted or may have a phrase penalty.
  void stream_text(LineReader& phrases, LineReader* reordering);
  void add_stored(const PhraseTable& table, const std::string& name, const Progress& lines_read);

  size_t size() const { return files_.size(); }
  size_t entry_count() const { return entry_count_; }
  size_t score_count() const { return score_count_; }
  // Whether the last of five scores is always 2.718, as old versions of Moses wrote it.
  bool has_phrase_penalty() const { return has_phrase_penalty_; }
  const Scratch& scratch() const { return scratch_; }

  // Visits the pairs of each source phrase. A pair that one table lists twice is an error, and
  // so is a reordering table that seems to be another table's.
  void for_each_source(const Visit& visit, const Progress& progress);

  [[noreturn]] void fail(const Entry& entry, const std::string& cause) const;

 private:
  struct Files {
    std::string phrases;
    std::string reordering;
    size_t phrase_lines = 0;
    size_t reordering_lines = 0;
    size_t joined_lines = 0;
  };
  struct Stream {
    EntryReader reader;
    EntryPacker packers[2] = {};  // Used in turn, so that the last key is still there to compare.
    bool turn = false;
    Record record = {};
  };
  Record admit(const EntryStore::Item& item, EntryPacker& packer, const Progress& lines_read);
  bool advance(Stream& stream, const Progress& lines_read);
  template <class Take>
  void for_each_record(const Take& take, const Progress& progress);
  void check(const Entry& entry);
  void read_lines(EntryReader reader, const Progress& lines_read);
  void group_pairs(const EntryStore& store, std::vector<Entry>& entries, std::vector<Pair>& pairs);
  size_t join_lines(const Pair& pair, std::span<Entry> lines);
  void check_reordering_fits() const;

  Scratch scratch_;
  Needs needs_;
  DevPairs* dev_;
  RecordSorter sorter_;
  EntryPacker packer_;
  std::list<Stream> streams_;
  std::vector<Files> files_;
  size_t entry_count_ = 0;
  size_t lines_read_ = 0;
  size_t score_count_ = 0;
  bool has_phrase_penalty_ = true;
};

// The value whose logarithm is 1, as Moses writes it.
inline constexpr double kFeatureOn = 2.718;

}  // namespace hybrid_mt
