// The joint-model scorer as torch operators.
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include "common/error.h"
#include "nnjm/batch_scoring.h"

namespace hybrid_mt {
namespace {

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

// The stable ABI passes no objects, so callers hold numbers. None is ever used twice.
class OpenModels {
 public:
  int64_t add(std::shared_ptr<const JointModel> model) {
    const std::lock_guard lock(mutex_);
    models_[++last_handle_] = std::move(model);
    return last_handle_;
  }

  std::shared_ptr<const JointModel> find(int64_t handle) {
    const std::lock_guard lock(mutex_);
    const auto found = models_.find(handle);
    if (found == models_.end()) {
      throw InputError("no open joint model has the handle " + std::to_string(handle));
    }
    return found->second;
  }

  void remove(int64_t handle) {
    const std::lock_guard lock(mutex_);
    models_.erase(handle);
  }

 private:
  std::mutex mutex_;
  int64_t last_handle_ = 0;
  std::unordered_map<int64_t, std::shared_ptr<const JointModel>> models_;
};

OpenModels open_models;

int64_t open_model(std::string path) { return open_models.add(std::make_shared<JointModel>(path)); }

void close_model(int64_t handle) { open_models.remove(handle); }

Tensor score_ngram_tensor(int64_t handle, const Tensor& ngrams, bool normalise) {
  if (ngrams.dim() != 2 || ngrams.scalar_type() != ScalarType::Long) {
    throw InputError("n-grams must be a matrix of int64 ids, with one row each");
  }
  const Tensor ids = torch::stable::contiguous(ngrams);
  Tensor scores = torch::stable::new_empty(ids, {ids.size(0)}, ScalarType::Float);
  score_ngrams(*open_models.find(handle),
               {static_cast<const int64_t*>(ids.const_data_ptr()), size_t(ids.numel())}, normalise,
               {static_cast<float*>(scores.mutable_data_ptr()), size_t(scores.numel())});
  return scores;
}

}  // namespace

STABLE_TORCH_LIBRARY(hybrid_mt, library) {
  library.def("open_joint_model(str path) -> int");
  library.def("close_joint_model(int model) -> ()");
  library.def("score_ngrams(int model, Tensor ngrams, bool normalise=False) -> Tensor");
}

STABLE_TORCH_LIBRARY_IMPL(hybrid_mt, CompositeExplicitAutograd, library) {
  library.impl("open_joint_model", TORCH_BOX(&open_model));
  library.impl("close_joint_model", TORCH_BOX(&close_model));
}

STABLE_TORCH_LIBRARY_IMPL(hybrid_mt, CPU, library) {
  library.impl("score_ngrams", TORCH_BOX(&score_ngram_tensor));
}

}  // namespace hybrid_mt
