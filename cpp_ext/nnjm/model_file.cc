#include "nnjm/model_file.h"

#include <algorithm>
#include <cmath>

#include "common/error.h"

namespace hybrid_mt {
namespace {

constexpr FileFormat kFormat = {"joint model", 1};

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

void check(const JointParameters& plain) {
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

}  // namespace

void write_joint_model(const JointParameters& plain, const std::string& path) {
  check(plain);
  const JointShape& shape = plain.shape;
  const size_t embedding = shape.embedding_size, row = padded(shape.hidden_size);
  struct {
    std::vector<float> window_weights, history_weights, hidden_biases, second_weights,
        second_biases, output_weights;
  } stored;
  stored.window_weights.resize(shape.window_size() * embedding * row);
  stored.history_weights.resize(shape.history_length * embedding * row);
  stored.hidden_biases.resize(row);
  stored.second_weights.resize(shape.hidden_size * padded(shape.second_hidden_size));
  stored.second_biases.resize(padded(shape.second_hidden_size));
  stored.output_weights.resize(plain.target.size() * padded(shape.last_hidden_size()));
  for_each_value(plain, stored, [](float from, float& to) { to = from; });

  const std::span embeddings(plain.embeddings);
  BinaryWriter writer(kFormat);
  writer.add("shape", std::span(&shape, 1));
  plain.source.words().save(writer, "source");
  plain.target.words().save(writer, "target");
  writer.add("target_embeddings", embeddings.first(plain.target.size() * embedding));
  writer.add("source_embeddings", embeddings.last(plain.source.size() * embedding));
  writer.add("window_weights", stored.window_weights);
  writer.add("history_weights", stored.history_weights);
  writer.add("hidden_biases", stored.hidden_biases);
  writer.add("second_weights", stored.second_weights);
  writer.add("second_biases", stored.second_biases);
  writer.add("output_weights", stored.output_weights);
  writer.add("output_biases", plain.output_biases);
  writer.write(path);
}

JointModelFile::JointModelFile(const std::string& path)
    : file(path, kFormat),
      shape(file.section<JointShape>("shape", 1)[0]),
      source(Vocabulary(file, "source")),
      target(Vocabulary(file, "target")) {
  if (!shape.is_valid()) file.damaged("its shape is outside the limits");
  if (source.size() == 0 || target.size() == 0) file.damaged("a vocabulary is empty");
  const size_t embedding = shape.embedding_size, row = padded(shape.hidden_size);
  const size_t second_row = padded(shape.second_hidden_size);
  target_embeddings = file.section<float>("target_embeddings", target.size() * embedding);
  source_embeddings = file.section<float>("source_embeddings", source.size() * embedding);
  window_weights = file.section<float>("window_weights", shape.window_size() * embedding * row);
  history_weights = file.section<float>("history_weights", shape.history_length * embedding * row);
  hidden_biases = file.section<float>("hidden_biases", row);
  second_weights = file.section<float>("second_weights", shape.hidden_size * second_row);
  second_biases = file.section<float>("second_biases", second_row);
  output_weights =
      file.section<float>("output_weights", target.size() * padded(shape.last_hidden_size()));
  output_biases = file.section<float>("output_biases", target.size());
}

JointParameters JointModelFile::parameters() const {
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
