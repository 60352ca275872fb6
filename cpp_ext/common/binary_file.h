// The container of every stored model: named arrays, laid out to be memory-mapped.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hybrid_mt {

struct FileFormat {
  std::string_view kind;       // As a message names it: "phrase table". At most 23 bytes.
  uint32_t version;            // The newest that this release writes and reads.
  uint32_t checksum_since;     // The first version that ends with a checksum of the whole file.
  bool in_huge_pages = false;  // For files that are probed all over: it spares address lookups.
};

// Sections are borrowed, not copied: they must live until write().
class BinaryWriter {
 public:
  using Sink = std::function<void(std::span<const std::byte>)>;

  explicit BinaryWriter(FileFormat format) : format_(format) {}

  // Takes any contiguous array of plain values. Names have at most 47 bytes.
  template <class Array>
  void add(std::string name, const Array& array) {
    const auto bytes = std::as_bytes(std::span(array));
    sections_.push_back(
        {std::move(name), bytes.size(), [bytes](const Sink& sink) { sink(bytes); }});
  }

  // For a section that is never whole in memory.
  void add_stream(std::string name, size_t size, std::function<void(const Sink&)> send) {
    sections_.push_back({std::move(name), size, std::move(send)});
  }

  // Throws std::system_error. The caller makes it atomic, by writing aside and renaming.
  void write(const std::string& path) const;

 private:
  struct Section {
    std::string name;
    size_t size;
    std::function<void(const Sink&)> send;
  };
  FileFormat format_;
  std::vector<Section> sections_;
};

// Checks the kind, the version, the length, where each section lies, and the checksum, which
// HYBRID_MT_CHECKSUMS=skip leaves out. That proves nothing about a forged file, or an old one that
// has no checksum, so their users check every index that they take from one.
class BinaryFile {
 public:
  BinaryFile(const std::string& path, FileFormat format);
  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  // Aligned to 64 bytes, and valid as long as this object.
  template <class T>
  std::span<const T> section(std::string_view name) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto bytes = section_bytes(name);
    if (bytes.size() % sizeof(T) != 0) damaged("a section has the wrong size");
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  std::span<const T> section(std::string_view name, size_t expected_count) const {
    const auto values = section<T>(name);
    if (values.size() != expected_count) damaged("a section has the wrong size");
    return values;
  }

  bool has_section(std::string_view name) const;
  std::string_view last_section_name() const;
  uint32_t version() const;
  const std::string& path() const { return path_; }
  [[noreturn]] void damaged(std::string_view cause) const;

 private:
  void check_layout(FileFormat format) const;
  void check_contents(FileFormat format) const;
  bool matches_file_checksum() const;
  bool matches_sections_checksum() const;
  std::span<const std::byte> section_bytes(std::string_view name) const;

  std::string path_;
  const std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace hybrid_mt
