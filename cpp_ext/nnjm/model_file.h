// The stored joint model: a linear mixture of components, each the sum of its networks' scores.
// A plain model has one network, a fused one has one component. All share the vocabularies.
#pragma once

#include <string>
#include <vector>

#include "nnjm/stored_network.h"

namespace hybrid_mt {

using Component = std::vector<const JointParameters*>;

// Throws an InputError if the parts do not fit together or a value is not finite.
void write_joint_model(const std::vector<Component>& components, const std::vector<double>& weights,
                       const std::string& path);

struct JointModelFile {
  explicit JointModelFile(const std::string& path);
  // Unlike opening the file, this reads every weight, and so checks that they are finite.
  JointParameters parameters(size_t network) const;

  BinaryFile file;
  JointVocabulary source;
  JointVocabulary target;
  std::vector<uint32_t> component_sizes{1};  // How many of the networks each takes, in order.
  std::vector<double> weights{1};
  std::vector<StoredNetwork> networks;
};

}  // namespace hybrid_mt
