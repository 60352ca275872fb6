#include "nnjm/nplm_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "common/error.h"

namespace hybrid_mt {
namespace {

using std::to_string;

JointVocabulary read_vocabulary(LineReader& lines) {
  Vocabulary words;
  std::vector<std::string_view> fields;
  for (std::string_view line; lines.next(line);) {
    split_fields(line, fields);
    if (fields.empty()) continue;
    if (fields.size() > 1) lines.fail("a vocabulary has one word a line, not " + in_quotes(line));
    if (words.find(fields[0]) != kNoWord) lines.fail(in_quotes(fields[0]) + " is listed twice");
    words.add(fields[0]);
  }
  if (words.size() == 0) lines.fail("the vocabulary is empty");
  return JointVocabulary(std::move(words));
}

class NplmReader {
 public:
  NplmReader(LineReader& lines, JointParameters& model, std::string vocabulary_names)
      : lines_(lines), model_(model), vocabulary_names_(std::move(vocabulary_names)) {}

  void read() {
    if (next_header() != "\\config") lines_.fail("an NPLM text model starts with \\config");
    read_config();
    auto missing = expected_matrices();
    for (std::string header; (header = next_header()) != "\\end";) {
      if (const auto found = missing.find(header); found != missing.end()) {
        read_matrix(header, found->second);
        missing.erase(found);
      } else if (is_unused(header)) {
        while (next_in_section()) continue;
      } else {
        lines_.fail("the section " + in_quotes(header) + " is unknown or repeated");
      }
    }
    if (!missing.empty()) lines_.fail("the section " + missing.begin()->first + " is missing");
    model_.output_weights.resize(model_.target.size() * model_.shape.last_hidden_size());
    model_.output_biases.resize(model_.target.size());
  }

 private:
  struct Matrix {
    std::vector<float>* values;
    size_t rows;
    size_t columns;
  };

  std::string next_header() {
    for (std::string_view line; lines_.next(line);) {
      split_fields(line, fields_);
      if (fields_.empty()) continue;
      std::string header(fields_[0]);
      for (size_t i = 1; i < fields_.size(); ++i) header.append(" ").append(fields_[i]);
      return header;
    }
    lines_.fail("the file is cut short: it ends before \\end");
  }

  bool next_in_section() {
    std::string_view line;
    if (!lines_.next(line)) lines_.fail("the file is cut short: it ends before \\end");
    split_fields(line, fields_);
    return !fields_.empty();
  }

  // Moses takes its ids from the vocabulary files alone, and one layer comes with a dummy second.
  bool is_unused(const std::string& header) const {
    if (header == "\\vocab" || header == "\\input_vocab" || header == "\\output_vocab") return true;
    return model_.shape.second_hidden_size == 0 &&
           (header == "\\hidden_weights 2" || header == "\\hidden_biases 2");
  }

  void read_config() {
    JointShape& shape = model_.shape;
    std::optional<size_t> order, inputs, outputs, embedding, hidden, last_hidden;
    while (next_in_section()) {
      if (fields_.size() != 2) lines_.fail("a setting is a name and one value");
      const std::string_view key = fields_[0], value = fields_[1];
      if (key == "version") {
        if (value != "1") lines_.fail("only version 1 of NPLM's format is known");
      } else if (key == "ngram_size") {
        order = checked_order(value);
      } else if (key == "vocab_size") {
        inputs = outputs = checked_input_size(value);
      } else if (key == "input_vocab_size") {
        inputs = checked_input_size(value);
      } else if (key == "output_vocab_size") {
        outputs = checked_output_size(value);
      } else if (key == "input_embedding_dimension") {
        embedding = layer_size(value, 1);
      } else if (key == "num_hidden") {
        hidden = layer_size(value, 0);
      } else if (key == "output_embedding_dimension") {
        last_hidden = layer_size(value, 1);
      } else if (key == "activation_function") {
        const auto found = std::ranges::find(kActivationNames, value);
        if (found == std::end(kActivationNames)) {
          lines_.fail("the activation function " + in_quotes(value) + " is unknown");
        }
        shape.activation = static_cast<Activation>(found - kActivationNames);
      } else {
        lines_.fail("the setting " + in_quotes(key) + " is unknown");
      }
    }
    const auto required = [&](std::optional<size_t> value, std::string key) {
      if (!value) lines_.fail("\\config lacks " + key);
      return *value;
    };
    required(order, "ngram_size");
    required(inputs, "input_vocab_size");
    output_size_ = required(outputs, "output_vocab_size");
    shape.embedding_size = required(embedding, "input_embedding_dimension");
    shape.hidden_size = required(hidden, "num_hidden");
    shape.second_hidden_size = required(last_hidden, "output_embedding_dimension");
    if (shape.hidden_size == 0) std::swap(shape.hidden_size, shape.second_hidden_size);
  }

  size_t layer_size(std::string_view field, size_t least) const {
    const size_t size = lines_.to_count(field);
    if (size < least || size > kMaxLayerSize) {
      lines_.fail("this size must be from " + to_string(least) + " to " + to_string(kMaxLayerSize));
    }
    return size;
  }

  size_t checked_order(std::string_view field) const {
    const JointShape& shape = model_.shape;
    const size_t order = lines_.to_count(field);
    if (order != shape.context_size() + 1) {
      lines_.fail("the model has " + to_string(order) + "-grams, but a window of " +
                  to_string(shape.window_size()) + " source words and a history of " +
                  to_string(shape.history_length) + " make " + to_string(shape.context_size() + 1) +
                  "-grams");
    }
    return order;
  }

  size_t input_size() const { return model_.target.size() + model_.source.size(); }

  size_t checked_input_size(std::string_view field) const {
    if (lines_.to_count(field) != input_size()) {
      lines_.fail("the model has " + std::string(field) + " input words, but " + vocabulary_names_ +
                  " list " + to_string(input_size()));
    }
    return input_size();
  }

  // Trained with one word list for both ends, a model also has outputs for the source words.
  size_t checked_output_size(std::string_view field) const {
    const size_t size = lines_.to_count(field);
    if (size != model_.target.size() && size != input_size()) {
      lines_.fail("the model has " + to_string(size) + " output words, but " + vocabulary_names_ +
                  " list " + to_string(model_.source.size()) + " source and " +
                  to_string(model_.target.size()) + " target words");
    }
    return size;
  }

  std::map<std::string, Matrix> expected_matrices() {
    const JointShape& shape = model_.shape;
    std::map<std::string, Matrix> matrices = {
        {"\\input_embeddings", {&model_.embeddings, input_size(), shape.embedding_size}},
        {"\\hidden_weights 1",
         {&model_.hidden_weights, shape.hidden_size, shape.context_size() * shape.embedding_size}},
        {"\\hidden_biases 1", {&model_.hidden_biases, shape.hidden_size, 1}},
        {"\\output_weights", {&model_.output_weights, output_size_, shape.last_hidden_size()}},
        {"\\output_biases", {&model_.output_biases, output_size_, 1}}};
    if (const size_t units = shape.second_hidden_size; units > 0) {
      matrices["\\hidden_weights 2"] = {&model_.second_weights, units, shape.hidden_size};
      matrices["\\hidden_biases 2"] = {&model_.second_biases, units, 1};
    }
    return matrices;
  }

  void read_matrix(const std::string& header, const Matrix& matrix) {
    const std::string expected = header + " should have " + to_string(matrix.rows) + " rows";
    size_t rows = 0;
    while (next_in_section()) {
      if (++rows > matrix.rows) lines_.fail(expected + ", but has more");
      if (fields_.size() != matrix.columns) {
        lines_.fail("a row of " + header + " should have " + to_string(matrix.columns) +
                    " values, but this has " + to_string(fields_.size()));
      }
      for (const std::string_view field : fields_) {
        const double value = lines_.to_double(field);
        if (std::abs(value) > std::numeric_limits<float>::max()) {
          lines_.fail(in_quotes(field) + " is not a finite weight");
        }
        matrix.values->push_back(value);
      }
    }
    if (rows < matrix.rows) lines_.fail(expected + ", but has " + to_string(rows));
  }

  LineReader& lines_;
  JointParameters& model_;
  std::string vocabulary_names_;
  std::vector<std::string_view> fields_;
  size_t output_size_ = 0;
};

}  // namespace

JointParameters read_nplm(LineReader& model, LineReader& source_words, LineReader& target_words,
                          size_t source_radius, size_t history_length) {
  if (source_radius > kMaxSourceRadius || history_length > kMaxHistoryLength) {
    model.fail("the source radius may be at most " + to_string(kMaxSourceRadius) +
               " and the history length at most " + to_string(kMaxHistoryLength));
  }
  JointParameters parameters;
  parameters.shape.source_radius = source_radius;
  parameters.shape.history_length = history_length;
  parameters.source = read_vocabulary(source_words);
  parameters.target = read_vocabulary(target_words);
  NplmReader(model, parameters, source_words.name() + " and " + target_words.name()).read();
  return parameters;
}

}  // namespace hybrid_mt
