// The sections of a stored joint model. Weights are float32, and each layer's width is padded with
// zeros to whole panels (see kernel/kernel.h).
//   component_sizes, weights              for each component: its networks (uint32), its weight
//                                         (float64)
//   source.*, target.*                    the words by id; id 0 stands for every word not listed
//   source_rare.*, target_rare.*          the words that share <unk>, where id 0 is <unk_o>
// Then for each network, with the prefixes "1.", "2." and so on after the first:
//   shape                                 JointShape
//   target_embeddings, source_embeddings  one row for each word
//   window_weights, history_weights       the first layer in panels: one matrix for the window, and
//                                         one for each history slot
//   hidden_biases                         one padded row
//   second_weights, second_biases         the second layer in panels, or empty
//   output_weights, output_biases         one padded row and one value for each target word
#include "nnjm/model_file.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "common/error.h"

namespace hybrid_mt {
namespace {

// Version 1 has one network, and no rare words.
constexpr FileFormat kFormat = {
    .kind = "joint model", .version = 3, .checksum_since = 3, .in_huge_pages = true};

std::string prefix_of(size_t network) { return network ? std::to_string(network) + "." : ""; }

bool is_mixture(const std::vector<uint32_t>& sizes, const std::vector<double>& weights) {
  return sizes.size() == weights.size() && std::ranges::count(sizes, 0u) == 0 &&
         std::accumulate(sizes.begin(), sizes.end(), uint64_t{0}) <= kMaxNetworks &&
         std::ranges::all_of(weights, [](double weight) { return weight > 0; }) &&
         std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) < 1e-6;
}

bool same_context(const JointShape& one, const JointShape& other) {
  return one.source_radius == other.source_radius && one.history_length == other.history_length;
}

JointVocabulary read_vocabulary(const BinaryFile& file, const std::string& side) {
  return JointVocabulary(Vocabulary(file, side),
                         file.version() < 2 ? Vocabulary() : Vocabulary(file, side + "_rare"));
}

// Version 2 may lack a checksum, so damage could make a file pass for one that never had any.
void check_older_file(const BinaryFile& file) {
  if (file.version() == 1 && file.has_section("weights")) file.damaged("its version is wrong");
  const std::string_view last = file.last_section_name();
  if (last != "checksum" && !last.ends_with("output_biases")) {
    file.damaged("its checksum is missing");
  }
}

}  // namespace

void write_joint_model(const std::vector<Component>& components, const std::vector<double>& weights,
                       const std::string& path) {
  std::vector<uint32_t> sizes;
  for (const Component& component : components) sizes.push_back(component.size());
  if (!is_mixture(sizes, weights)) {
    throw InputError("a joint model has 1 to " + std::to_string(kMaxNetworks) +
                     " networks, and weights that sum to 1");
  }
  const JointParameters& first = *components[0][0];
  BinaryWriter writer(kFormat);
  writer.add("component_sizes", sizes);
  writer.add("weights", weights);
  first.source.words().save(writer, "source");
  first.source.rare().save(writer, "source_rare");
  first.target.words().save(writer, "target");
  first.target.rare().save(writer, "target_rare");
  std::deque<PackedNetwork> packed;
  for (const Component& component : components) {
    for (const JointParameters* network : component) {
      if (!same_context(network->shape, first.shape) ||
          network->source.size() != first.source.size() ||
          network->target.size() != first.target.size()) {
        throw InputError("a joint model's networks must share their context and vocabularies");
      }
      const std::string prefix = prefix_of(packed.size());
      packed.emplace_back(*network).add_to(writer, prefix);
    }
  }
  writer.write(path);
}

JointModelFile::JointModelFile(const std::string& path)
    : file(path, kFormat),
      source(read_vocabulary(file, "source")),
      target(read_vocabulary(file, "target")) {
  if (file.version() < kFormat.checksum_since) check_older_file(file);
  if (source.size() == 0 || target.size() == 0) file.damaged("a vocabulary is empty");
  if (file.version() >= 2) {
    const auto sizes = file.section<uint32_t>("component_sizes");
    const auto shares = file.section<double>("weights");
    component_sizes.assign(sizes.begin(), sizes.end());
    weights.assign(shares.begin(), shares.end());
    if (!is_mixture(component_sizes, weights)) file.damaged("its components are not a mixture");
  }
  const size_t count = std::accumulate(component_sizes.begin(), component_sizes.end(), size_t{0});
  for (size_t network = 0; network < count; ++network) {
    networks.emplace_back(file, prefix_of(network), source.size(), target.size());
    if (!same_context(networks[network].shape, networks[0].shape)) {
      file.damaged("its networks differ in their context");
    }
  }
}

JointParameters JointModelFile::parameters(size_t network) const {
  JointParameters plain = networks.at(network).parameters(source, target);
  try {
    check_parameters(plain);
  } catch (const InputError& error) {
    file.damaged(error.what());
  }
  return plain;
}

}  // namespace hybrid_mt
