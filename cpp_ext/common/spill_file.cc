#include "common/spill_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "common/error.h"

namespace hybrid_mt {

SpillFile::SpillFile(std::string folder) : folder_(std::move(folder)) {
  std::string path = folder_ + "/hybrid-mt-XXXXXX";
  descriptor_ = mkstemp(path.data());
  if (descriptor_ < 0) fail(errno);
  unlink(path.c_str());
}

SpillFile::~SpillFile() { close(descriptor_); }

void SpillFile::append(std::string_view bytes) {
  write(size_, bytes);
  size_ += bytes.size();
}

void SpillFile::write(uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail(errno);
    bytes.remove_prefix(written);
    offset += written;
  }
}

void SpillFile::read(uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) fail(got < 0 ? errno : EIO);
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void SpillFile::fail(int error) const {
  throw InputError(folder_ +
                   ": cannot keep temporary files here: " + std::generic_category().message(error));
}

}  // namespace hybrid_mt
