#include "tests/readers.h"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include "common/checksum.h"
#include "lm/arpa.h"
#include "lm/sentence_score.h"
#include "lm/store.h"
#include "nnjm/joint_model.h"
#include "nnjm/nplm_reader.h"
#include "nnjm/nplm_writer.h"
#include "tables/compile.h"
#include "tables/export.h"
#include "tests/samples.h"

namespace hybrid_mt::tests {
namespace {

// The file that stored models pass through.
const std::string& scratch() {
  static const struct File {
    ~File() { std::filesystem::remove(path); }
    std::string path =
        std::filesystem::temp_directory_path() / ("hybrid-mt-" + std::to_string(getpid()));
  } file;
  return file.path;
}

LineReader next_file(std::string_view& input) {
  std::string text(input.substr(0, input.find('\f')));
  input.remove_prefix(std::min(input.size(), text.size() + 1));
  return {"input", [text]() mutable { return std::exchange(text, ""); }};
}

TextSink into(std::string& text) {
  return [&text](std::string_view more) { text += more; };
}

void store_arpa(std::string_view input) {
  LineReader lines = next_file(input);
  store_ngram_model(read_arpa(lines), scratch(), 1);
}

std::string use_language_model() {
  const NgramModel model(scratch());
  score_sentence(model, "a b a a c b b unknown a b");
  std::string text;
  write_arpa(model.list(), into(text), 1);
  return text;
}

void store_tables(std::string_view input) {
  LineReader phrases = next_file(input);
  const bool has_reordering = !input.empty();
  LineReader reordering = next_file(input);
  compile_table(phrases, has_reordering ? &reordering : nullptr).write(scratch());
}

std::string use_table() {
  const PhraseTable table(scratch());
  std::vector<PhraseEntry> entries;
  for (const std::string_view word : {"das", "haus", "unknown"}) {
    const WordId ids[] = {table.source_vocabulary().find(word)};
    if (const uint32_t phrase = table.find(ids); phrase != PhraseTable::kNoPhrase) {
      table.entries(phrase, entries);
    }
  }
  std::string phrases, reordering;
  export_table(table, {into(phrases), into(reordering)}, {}, std::nullopt);
  return phrases + '\f' + reordering;
}

void store_nplm(std::string_view input) {
  LineReader model = next_file(input), source = next_file(input), target = next_file(input);
  const JointParameters parameters = read_nplm(model, source, target, 0, 1);
  write_joint_model({{&parameters}}, {1.0}, scratch());
}

std::string use_joint_model() {
  const JointModel model(scratch());
  const WordId sentence[] = {model.source_id("das"), model.source_id("unknown")};
  AlignedFloats rows;
  model.source_rows(sentence, rows);
  for (const WordId earlier : {model.target_start(), model.target_id("unknown"), kNoWord}) {
    const std::vector<WordId> history(model.history_length(), earlier);
    model.score(rows.data(), history.data(), model.target_id("the"));
    model.score(rows.data() + 2 * model.row_size(), history.data(), model.target_end());
  }
  std::string network, source, target;
  write_nplm(model.stored(), into(network), into(source), into(target));
  return network + '\f' + source + '\f' + target;
}

// A forger would correct the checksum, so it must not shield the reader.
std::string with_correct_checksum(std::string_view file) {
  constexpr size_t kSize = sizeof(Checksum::Value);
  std::string forged(file);
  if (file.empty() || file.size() % kSize != 0) return forged;
  Checksum checksum;
  checksum.add(std::as_bytes(std::span(file).first(file.size() - kSize)));
  std::memcpy(&forged[file.size() - kSize], checksum.value().data(), kSize);
  return forged;
}

template <const std::string_view& kSample, auto store, auto use>
Reader text_reader(std::string_view name) {
  const auto read = [](std::string_view input) { return store(input), use(); };
  return {name, [] { return std::string(kSample); }, read, true};
}

template <const std::string_view& kSample, auto store, auto use>
Reader stored_reader(std::string_view name) {
  const auto sample = [] {
    store(kSample);
    std::ifstream file(scratch(), std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const auto read = [](std::string_view input) {
    std::ofstream(scratch(), std::ios::binary) << with_correct_checksum(input);
    return use();
  };
  return {name, sample, read, false};
}

}  // namespace

std::span<const Reader> readers() {
  static const Reader all[] = {text_reader<kArpa, store_arpa, use_language_model>("arpa"),
                               text_reader<kTables, store_tables, use_table>("tables"),
                               text_reader<kNplm, store_nplm, use_joint_model>("nplm"),
                               stored_reader<kArpa, store_arpa, use_language_model>("stored-lm"),
                               stored_reader<kTables, store_tables, use_table>("stored-table"),
                               stored_reader<kNplm, store_nplm, use_joint_model>("stored-nnjm")};
  return all;
}

}  // namespace hybrid_mt::tests
