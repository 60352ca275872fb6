#pragma once

#include <stdexcept>

namespace hybrid_mt {

// A fault in the user's files or settings. The message is shown as it is, so it names the place
// and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hybrid_mt
