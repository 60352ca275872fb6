#include "tables/combine/entry.h"

namespace hybrid_mt {
namespace {

constexpr std::string_view kAfterPhrase = " ||| ";

struct Header {
  uint64_t line;
  uint32_t table;
  uint32_t source_bytes;
  uint32_t probabilities;
  uint32_t counts;
  uint32_t reordering;
  uint32_t links;
};
static_assert(sizeof(Header) % sizeof(double) == 0);

// Lays arrays end to end. The buffer only grows, since resizing costs more than the copying.
template <class... Arrays>
std::string_view join(std::string& buffer, const Arrays&... arrays) {
  const size_t size = (std::span(arrays).size_bytes() + ...);
  if (buffer.size() < size) buffer.resize(size);
  auto* out = reinterpret_cast<std::byte*>(buffer.data());
  ((out = std::ranges::copy(std::as_bytes(std::span(arrays)), out).out), ...);
  return {buffer.data(), size};
}

template <class T>
std::span<const T> take(const char*& bytes, size_t count) {
  const std::span values(reinterpret_cast<const T*>(bytes), count);
  bytes += values.size_bytes();
  return values;
}

Header header_of(const Record& packed) {
  Header header;
  std::memcpy(&header, packed.payload.data(), sizeof header);
  return header;
}

}  // namespace

Record EntryPacker::pack(std::string_view source, std::string_view target, const Entry& entry) {
  const Header header{entry.line,
                      table_index(entry.table),
                      table_index(source.size()),
                      table_index(entry.probabilities.size()),
                      table_index(entry.counts.size()),
                      table_index(entry.reordering.size()),
                      table_index(entry.links.size())};
  return {join(key_, source, kAfterPhrase, target, kAfterPhrase),
          join(payload_, std::span(&header, 1), entry.probabilities, entry.counts, entry.reordering,
               entry.links)};
}

std::string_view source_of(const Record& packed) {
  return packed.key.substr(0, header_of(packed).source_bytes);
}

void EntryStore::add(const Record& packed) {
  const size_t payload_start = bytes_.size() + Record::kHeaderBytes + packed.key.size();
  bytes_.append(-payload_start % alignof(double), '\0');
  starts_.push_back(bytes_.size());
  packed.append_to(bytes_);
}

void EntryStore::clear() {
  bytes_.clear();
  starts_.clear();
}

EntryStore::Item EntryStore::operator[](size_t index) const {
  const Record packed = Record::at(&bytes_[starts_[index]]);
  const Header header = header_of(packed);
  Item item;
  item.source = packed.key.substr(0, header.source_bytes);
  item.target = packed.key.substr(header.source_bytes + kAfterPhrase.size());
  item.target.remove_suffix(kAfterPhrase.size());
  const char* values = packed.payload.data() + sizeof header;
  item.entry.probabilities = take<double>(values, header.probabilities);
  item.entry.counts = take<double>(values, header.counts);
  item.entry.reordering = take<double>(values, header.reordering);
  item.entry.links = take<PhraseLink>(values, header.links);
  item.entry.table = header.table;
  item.entry.line = header.line;
  return item;
}

}  // namespace hybrid_mt
