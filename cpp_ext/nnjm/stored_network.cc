#include "nnjm/stored_network.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"

namespace hybrid_mt {
namespace {

// Calls visit(plain index, panel index) for a layer's weights on `depth` of its inputs.
template <class Visit>
void for_each_weight(size_t units, size_t inputs, size_t first_input, size_t depth, Visit visit) {
  for (size_t unit = 0; unit < units; ++unit) {
    const size_t column = unit / kPanelWidth * kPanelWidth * depth + unit % kPanelWidth;
    for (size_t k = 0; k < depth; ++k) {
      visit(unit * inputs + first_input + k, column + k * kPanelWidth);
    }
  }
}

// The one description of how the plain matrices map to the stored ones, used in both directions.
template <class Parameters, class Stored, class Copy>
void for_each_value(Parameters& plain, Stored& stored, Copy copy) {
  const JointShape& shape = plain.shape;
  const size_t embedding = shape.embedding_size, hidden = shape.hidden_size;
  const size_t inputs = shape.context_size() * embedding;
  const size_t window_inputs = shape.window_size() * embedding;
  for_each_weight(hidden, inputs, 0, window_inputs, [&](size_t i, size_t j) {
    copy(plain.hidden_weights[i], stored.window_weights[j]);
  });
  for (size_t slot = 0; slot < shape.history_length; ++slot) {
    const size_t start = slot * embedding * padded(hidden);
    for_each_weight(hidden, inputs, window_inputs + slot * embedding, embedding,
                    [&](size_t i, size_t j) {
                      copy(plain.hidden_weights[i], stored.history_weights[start + j]);
                    });
  }
  for_each_weight(shape.second_hidden_size, hidden, 0, hidden, [&](size_t i, size_t j) {
    copy(plain.second_weights[i], stored.second_weights[j]);
  });
  for (size_t i = 0; i < hidden; ++i) copy(plain.hidden_biases[i], stored.hidden_biases[i]);
  for (size_t i = 0; i < shape.second_hidden_size; ++i) {
    copy(plain.second_biases[i], stored.second_biases[i]);
  }
  const size_t last = shape.last_hidden_size();
  for (size_t word = 0; word < plain.target.size(); ++word) {
    for (size_t i = 0; i < last; ++i) {
      copy(plain.output_weights[word * last + i], stored.output_weights[word * padded(last) + i]);
    }
  }
}

}  // namespace

void check_parameters(const JointParameters& plain) {
  const JointShape& shape = plain.shape;
  if (!shape.is_valid() || plain.source.size() == 0 || plain.target.size() == 0) {
    throw InputError("the joint model's shape is outside the limits");
  }
  const auto require = [](const std::vector<float>& values, size_t size, std::string name) {
    if (values.size() != size) throw InputError("the joint model's " + name + " do not fit it");
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      throw InputError("the joint model's " + name + " are not all finite");
    }
  };
  const size_t embedding = shape.embedding_size, hidden = shape.hidden_size;
  require(plain.embeddings, (plain.target.size() + plain.source.size()) * embedding, "embeddings");
  require(plain.hidden_weights, hidden * shape.context_size() * embedding, "hidden weights");
  require(plain.hidden_biases, hidden, "hidden biases");
  require(plain.second_weights, shape.second_hidden_size * hidden, "second-layer weights");
  require(plain.second_biases, shape.second_hidden_size, "second-layer biases");
  require(plain.output_weights, plain.target.size() * shape.last_hidden_size(), "output weights");
  require(plain.output_biases, plain.target.size(), "output biases");
}

PackedNetwork::PackedNetwork(const JointParameters& parameters) : plain(parameters) {
  check_parameters(plain);
  const JointShape& shape = plain.shape;
  const size_t embedding = shape.embedding_size, row = padded(shape.hidden_size);
  window_weights.resize(shape.window_size() * embedding * row);
  history_weights.resize(shape.history_length * embedding * row);
  hidden_biases.resize(row);
  second_weights.resize(shape.hidden_size * padded(shape.second_hidden_size));
  second_biases.resize(padded(shape.second_hidden_size));
  output_weights.resize(plain.target.size() * padded(shape.last_hidden_size()));
  for_each_value(plain, *this, [](float from, float& to) { to = from; });
}

void PackedNetwork::add_to(BinaryWriter& writer, const std::string& prefix) const {
  const std::span embeddings(plain.embeddings);
  const size_t embedding = plain.shape.embedding_size;
  writer.add(prefix + "shape", std::span(&plain.shape, 1));
  writer.add(prefix + "target_embeddings", embeddings.first(plain.target.size() * embedding));
  writer.add(prefix + "source_embeddings", embeddings.last(plain.source.size() * embedding));
  writer.add(prefix + "window_weights", window_weights);
  writer.add(prefix + "history_weights", history_weights);
  writer.add(prefix + "hidden_biases", hidden_biases);
  writer.add(prefix + "second_weights", second_weights);
  writer.add(prefix + "second_biases", second_biases);
  writer.add(prefix + "output_weights", output_weights);
  writer.add(prefix + "output_biases", plain.output_biases);
}

StoredNetwork::StoredNetwork(const BinaryFile& file, const std::string& prefix, size_t source_size,
                             size_t target_size)
    : shape(file.section<JointShape>(prefix + "shape", 1)[0]) {
  if (!shape.is_valid()) file.damaged("its shape is outside the limits");
  const auto floats = [&](const char* name, size_t count) {
    return file.section<float>(prefix + name, count);
  };
  const size_t embedding = shape.embedding_size, row = padded(shape.hidden_size);
  const size_t second_row = padded(shape.second_hidden_size);
  target_embeddings = floats("target_embeddings", target_size * embedding);
  source_embeddings = floats("source_embeddings", source_size * embedding);
  window_weights = floats("window_weights", shape.window_size() * embedding * row);
  history_weights = floats("history_weights", shape.history_length * embedding * row);
  hidden_biases = floats("hidden_biases", row);
  second_weights = floats("second_weights", shape.hidden_size * second_row);
  second_biases = floats("second_biases", second_row);
  output_weights = floats("output_weights", target_size * padded(shape.last_hidden_size()));
  output_biases = floats("output_biases", target_size);
}

JointParameters StoredNetwork::parameters(const JointVocabulary& source,
                                          const JointVocabulary& target) const {
  JointParameters plain;
  plain.shape = shape;
  plain.source = source;
  plain.target = target;
  plain.embeddings.assign(target_embeddings.begin(), target_embeddings.end());
  plain.embeddings.insert(plain.embeddings.end(), source_embeddings.begin(),
                          source_embeddings.end());
  plain.hidden_weights.resize(shape.hidden_size * shape.context_size() * shape.embedding_size);
  plain.hidden_biases.resize(shape.hidden_size);
  plain.second_weights.resize(size_t{shape.second_hidden_size} * shape.hidden_size);
  plain.second_biases.resize(shape.second_hidden_size);
  plain.output_weights.resize(target.size() * shape.last_hidden_size());
  plain.output_biases.assign(output_biases.begin(), output_biases.end());
  for_each_value(plain, *this, [](float& to, float from) { to = from; });
  return plain;
}

}  // namespace hybrid_mt
