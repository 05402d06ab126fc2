#include "io/scratch/page_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <lz4.h>

#include "table/chunk.h"

namespace ducktb {
namespace {

// LZ4 skips ahead faster over bytes that do not repeat, as most of a plane's do not.
constexpr int lz4_acceleration = 8;

std::filesystem::path page_file_in(const std::filesystem::path& folder, int rank) {
  make_folder(folder);
  return folder / fmt::format("pages-{}", rank);
}

Bytes& packed_page_buffer(std::size_t size) {
  thread_local Bytes buffer;
  if (buffer.size() < size) buffer.resize(size);
  return buffer;
}

}  // namespace

PageFile::PageFile(const std::filesystem::path& folder, int rank, std::size_t pages)
    : file_(page_file_in(folder, rank), O_RDWR | O_CREAT | O_TRUNC), places_(pages) {
  std::filesystem::remove(file_.path());
}

void PageFile::write(std::size_t page, ByteSpan bytes) {
  Place& place = places_[page];
  const int size = static_cast<int>(bytes.size());
  Bytes& packed = packed_page_buffer(LZ4_compressBound(size));
  place.size = size;
  place.packed = LZ4_compress_fast(reinterpret_cast<const char*>(bytes.data()), reinterpret_cast<char*>(packed.data()),
                                   size, LZ4_compressBound(size), lz4_acceleration);
  if (place.packed > place.room) {
    place.room = place.packed + place.packed / 2;
    place.offset = end_.fetch_add(place.room);
  }
  const ByteSpan stream = ByteSpan(packed).first(place.packed);
  place.checksum = checksum_of(stream);
  file_.write(place.offset, stream);
  written_ += place.packed;
}

void PageFile::read(std::size_t page, Bytes& bytes) const {
  const Place& place = places_[page];
  const std::span stream = std::span(packed_page_buffer(place.packed)).first(place.packed);
  bytes.resize(place.size);
  const int size = static_cast<int>(place.size);
  if (!file_.read(place.offset, stream) || checksum_of(stream) != place.checksum ||
      LZ4_decompress_safe(reinterpret_cast<const char*>(stream.data()), reinterpret_cast<char*>(bytes.data()),
                          static_cast<int>(place.packed), size) != size)
    throw Error(fmt::format("a page came back changed from {}: check that disk, or give another --scratch",
                            file_.path().parent_path().string()));
}

}  // namespace ducktb
