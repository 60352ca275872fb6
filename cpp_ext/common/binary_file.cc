#include "common/binary_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "common/error.h"
#include "common/hash.h"

namespace hybrid_mt {
namespace {

static_assert(std::endian::native == std::endian::little, "stored files are little-endian");

constexpr std::string_view kMagic = "hybrid-mt";
constexpr std::string_view kChecksumName = "checksum";
constexpr size_t kAlignment = 64;
constexpr size_t kHugePageBytes = 2 << 20;

struct Header {
  char magic[24];
  char kind[24];
  uint32_t version;
  uint32_t section_count;
  uint64_t file_size;
};

struct SectionEntry {
  char name[48];
  uint64_t offset;
  uint64_t size;
};

static_assert(sizeof(Header) == kAlignment && sizeof(SectionEntry) == kAlignment);

template <size_t N>
void set_text(char (&field)[N], std::string_view text) {
  if (text.copy(field, N - 1) != text.size()) throw std::length_error("a name is too long");
}

template <size_t N>
std::string_view get_text(const char (&field)[N]) {
  return {field, strnlen(field, N)};
}

size_t padding_after(size_t size) { return -size % kAlignment; }

const Header& header_of(const std::byte* data) { return *reinterpret_cast<const Header*>(data); }

std::span<const SectionEntry> entries_of(const std::byte* data) {
  return {reinterpret_cast<const SectionEntry*>(data + sizeof(Header)),
          header_of(data).section_count};
}

uint64_t summed(uint64_t sum, std::span<const std::byte> bytes) {
  return hash_combine(sum, hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

}  // namespace

void BinaryWriter::write(const std::string& path) const {
  if (format_.has_checksum) {
    uint64_t sum[1] = {0};
    for (const Section& section : sections_) {
      section.send([&](std::span<const std::byte> bytes) { sum[0] = summed(sum[0], bytes); });
    }
    BinaryWriter with_sum = *this;
    with_sum.format_.has_checksum = false;
    with_sum.add(std::string(kChecksumName), sum);
    return with_sum.write(path);
  }
  Header header{};
  set_text(header.magic, kMagic);
  set_text(header.kind, format_.kind);
  header.version = format_.version;
  header.section_count = sections_.size();
  header.file_size = sizeof(Header) + sections_.size() * sizeof(SectionEntry);
  std::vector<SectionEntry> entries(sections_.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    set_text(entries[i].name, sections_[i].name);
    entries[i].offset = header.file_size;
    entries[i].size = sections_[i].size;
    header.file_size += entries[i].size + padding_after(entries[i].size);
  }

  const auto fail = [&] { throw std::system_error(errno, std::generic_category(), path); };
  // Linux caches a file in the pieces in which it was written.
  std::vector<char> buffer(format_.in_huge_pages ? kHugePageBytes : 0);
  const auto close_file = [](std::FILE* open_file) { std::fclose(open_file); };
  std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(path.c_str(), "wb"));
  if (!file) fail();
  if (!buffer.empty()) std::setvbuf(file.get(), buffer.data(), _IOFBF, buffer.size());
  const auto put = [&](const void* bytes, size_t size) {
    if (size > 0 && std::fwrite(bytes, 1, size, file.get()) != size) fail();
  };
  put(&header, sizeof header);
  put(entries.data(), entries.size() * sizeof(SectionEntry));
  const char zeros[kAlignment] = {};
  for (const Section& section : sections_) {
    section.send([&](std::span<const std::byte> bytes) { put(bytes.data(), bytes.size()); });
    put(zeros, padding_after(section.size));
  }
  if (std::fclose(file.release()) != 0) fail();
}

BinaryFile::BinaryFile(const std::string& path, FileFormat format) : path_(path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw InputError(path + ": " + std::strerror(errno));
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
      static_cast<size_t>(status.st_size) < sizeof(Header)) {
    close(descriptor);
    throw InputError(path + ": not a hybrid-mt " + std::string(format.kind) + ", or cut short");
  }
  size_ = status.st_size;
  void* mapping = mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor, 0);
  const int mapping_error = errno;
  close(descriptor);
  if (mapping == MAP_FAILED) throw std::system_error(mapping_error, std::generic_category(), path);
#ifdef MADV_HUGEPAGE
  if (format.in_huge_pages) madvise(mapping, size_, MADV_HUGEPAGE);  // Only a hint.
#endif
  data_ = static_cast<const std::byte*>(mapping);
  try {
    check(format);
    if (format.has_checksum) check_sum();
  } catch (...) {
    munmap(mapping, size_);
    throw;
  }
}

BinaryFile::~BinaryFile() { munmap(const_cast<std::byte*>(data_), size_); }

void BinaryFile::check(FileFormat format) const {
  const Header& header = header_of(data_);
  if (get_text(header.magic) != kMagic || get_text(header.kind) != format.kind) {
    throw InputError(path_ + ": not a hybrid-mt " + std::string(format.kind));
  }
  if (header.version > format.version) {
    throw InputError(path_ + ": format version " + std::to_string(header.version) +
                     " is newer than this release reads (" + std::to_string(format.version) +
                     "); upgrade hybrid-mt");
  }
  if (header.file_size != size_) {
    throw InputError(path_ + ": the file is " +
                     (size_ < header.file_size ? "cut short" : "damaged") + ": it has " +
                     std::to_string(size_) + " bytes and should have " +
                     std::to_string(header.file_size));
  }
  if (header.section_count > (size_ - sizeof(Header)) / sizeof(SectionEntry)) {
    damaged("too many sections");
  }
  for (const SectionEntry& entry : entries_of(data_)) {
    if (entry.offset % kAlignment != 0 || entry.offset > size_ ||
        entry.size > size_ - entry.offset) {
      damaged("a section lies outside it");
    }
  }
}

// The checksum is the last section. Older files have none.
void BinaryFile::check_sum() const {
  const auto entries = entries_of(data_);
  if (entries.empty() || get_text(entries.back().name) != kChecksumName) return;
  uint64_t sum = 0;
  for (const SectionEntry& entry : entries.first(entries.size() - 1)) {
    sum = summed(sum, {data_ + entry.offset, entry.size});
  }
  if (sum != section<uint64_t>(kChecksumName, 1)[0]) damaged("it does not match its checksum");
}

std::span<const std::byte> BinaryFile::section_bytes(std::string_view name) const {
  for (const SectionEntry& entry : entries_of(data_)) {
    if (get_text(entry.name) == name) return {data_ + entry.offset, entry.size};
  }
  damaged("it has no section " + std::string(name));
}

uint32_t BinaryFile::version() const { return header_of(data_).version; }

void BinaryFile::damaged(std::string_view cause) const {
  throw InputError(path_ + ": the file is damaged: " + std::string(cause));
}

}  // namespace hybrid_mt
