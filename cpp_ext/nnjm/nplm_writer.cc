#include "nnjm/nplm_writer.h"

#include <algorithm>
#include <charconv>
#include <iterator>

#include "common/error.h"

namespace hybrid_mt {
namespace {

using Networks = std::vector<JointParameters>;
using Matrix = std::vector<float> JointParameters::*;

// Moses knows one unknown class, the first word. So that is our first too, under the name <unk>,
// and the rare words are spelled out, each with a copy of the rows that they share here.
// Returns the id whose rows each written word gets.
std::vector<WordId> write_words(const JointVocabulary& vocabulary, const TextSink& sink) {
  std::vector<WordId> ids{JointVocabulary::kUnknown};
  std::string text = std::string(kUnknownWord) + '\n';
  for (const Vocabulary* words : {&vocabulary.words(), &vocabulary.rare()}) {
    for (WordId i = words == &vocabulary.words() ? 1 : 0; i < words->size(); ++i) {
      if (words->word(i) == kUnknownWord) continue;
      text.append(words->word(i)) += '\n';
      ids.push_back(vocabulary.symbol_id(words->word(i)));
    }
  }
  sink(text);
  return ids;
}

class SectionWriter {
 public:
  explicit SectionWriter(const TextSink& sink) : sink_(sink) {}

  void begin(std::string_view name) { text_.append("\n\\").append(name) += '\n'; }
  void add(float value) {
    char digits[32];
    text_.append(digits, std::to_chars(digits, std::end(digits), value).ptr) += '\t';
  }
  void add_row(const std::vector<float>& matrix, size_t row, size_t width) {
    for (size_t i = 0; i < width; ++i) add(matrix[row * width + i]);
  }
  void add_zeros(size_t count) {
    for (size_t i = 0; i < count; ++i) text_ += "0\t";
  }
  void end_row() {
    text_.back() = '\n';
    if (text_.size() >= kBlockBytes) flush();
  }
  void flush() {
    sink_(text_);
    text_.clear();
  }

 private:
  static constexpr size_t kBlockBytes = 1 << 20;
  const TextSink& sink_;
  std::string text_;
};

size_t total(const Networks& networks, uint32_t JointShape::* size) {
  size_t sum = 0;
  for (const JointParameters& network : networks) sum += network.shape.*size;
  return sum;
}

// A layer's weights, block-diagonal within each of its `slots` inputs, and then its biases.
void write_layer(const Networks& networks, const std::string& number, Matrix weights, Matrix biases,
                 size_t slots, uint32_t JointShape::* inputs, SectionWriter& out) {
  out.begin("hidden_weights " + number);
  for (const JointParameters& owner : networks) {
    for (size_t unit = 0; unit < (owner.*biases).size(); ++unit) {
      for (size_t slot = 0; slot < slots; ++slot) {
        for (const JointParameters& network : networks) {
          if (&network == &owner) {
            out.add_row(owner.*weights, unit * slots + slot, owner.shape.*inputs);
          } else {
            out.add_zeros(network.shape.*inputs);
          }
        }
      }
      out.end_row();
    }
  }
  out.begin("hidden_biases " + number);
  for (const JointParameters& network : networks) {
    for (const float bias : network.*biases) {
      out.add(bias);
      out.end_row();
    }
  }
}

void check_exportable(const JointModelFile& model) {
  const auto refuse = [&](const std::string& what) {
    throw InputError(model.file.path() + ": an NPLM file cannot hold " + what);
  };
  if (model.weights.size() > 1) refuse("a linear interpolation of models");
  const JointShape& first = model.networks[0].shape;
  for (const StoredNetwork& network : model.networks) {
    if (network.shape.activation != first.activation) refuse("a fusion of unlike activations");
    if (!network.shape.second_hidden_size != !first.second_hidden_size) {
      refuse("a fusion of networks with one hidden layer and with two");
    }
  }
}

std::string config(const Networks& networks, size_t inputs, size_t outputs) {
  const JointShape& shape = networks[0].shape;
  const size_t first = total(networks, &JointShape::hidden_size);
  const size_t second = total(networks, &JointShape::second_hidden_size);
  std::string text = "\\config\nversion 1\n";
  for (const auto& [key, value] :
       {std::pair{"ngram_size", shape.context_size() + 1},
        {"input_vocab_size", inputs},
        {"output_vocab_size", outputs},
        {"input_embedding_dimension", total(networks, &JointShape::embedding_size)},
        {"num_hidden", second ? first : 0},
        {"output_embedding_dimension", second ? second : first}}) {
    text += std::string(key) + ' ' + std::to_string(value) + '\n';
  }
  text += "activation_function ";
  return text.append(kActivationNames[static_cast<size_t>(shape.activation)]) += '\n';
}

}  // namespace

void write_nplm(const JointModelFile& model, const TextSink& sink, const TextSink& source_words,
                const TextSink& target_words) {
  check_exportable(model);
  Networks networks;
  for (size_t i = 0; i < model.networks.size(); ++i) networks.push_back(model.parameters(i));
  const std::vector<WordId> outputs = write_words(model.target, target_words);
  std::vector<WordId> inputs = outputs;
  for (const WordId id : write_words(model.source, source_words)) {
    inputs.push_back(model.target.size() + id);
  }
  sink(config(networks, inputs.size(), outputs.size()));

  SectionWriter out(sink);
  out.begin("input_embeddings");
  for (const WordId id : inputs) {
    for (const auto& part : networks) out.add_row(part.embeddings, id, part.shape.embedding_size);
    out.end_row();
  }
  const JointShape& shape = networks[0].shape;
  write_layer(networks, "1", &JointParameters::hidden_weights, &JointParameters::hidden_biases,
              shape.context_size(), &JointShape::embedding_size, out);
  if (shape.second_hidden_size) {
    write_layer(networks, "2", &JointParameters::second_weights, &JointParameters::second_biases, 1,
                &JointShape::hidden_size, out);
  } else {
    for (const char* dummy : {"hidden_weights 2", "hidden_biases 2"}) {
      out.begin(dummy);
      out.add_zeros(1);
      out.end_row();
    }
  }
  out.begin("output_weights");
  for (const WordId id : outputs) {
    for (const auto& part : networks) {
      out.add_row(part.output_weights, id, part.shape.last_hidden_size());
    }
    out.end_row();
  }
  out.begin("output_biases");
  for (const WordId id : outputs) {
    float bias = 0;
    for (const auto& part : networks) bias += part.output_biases[id];
    out.add(bias);
    out.end_row();
  }
  out.begin("end");
  out.flush();
}

}  // namespace hybrid_mt
