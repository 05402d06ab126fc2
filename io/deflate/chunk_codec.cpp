#include "io/deflate/chunk_codec.h"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "io/deflate/plane_deflate.h"

namespace ducktb {
namespace {

template <class T>
using Deflater = std::unique_ptr<T, void (*)(T*)>;

template <class T>
T* allocated(const Deflater<T>& deflater) {
  if (!deflater) throw std::bad_alloc();
  return deflater.get();
}

constexpr int best_level = 10;

Bytes deflate_best(ByteSpan bytes) {
  thread_local const Deflater<libdeflate_compressor> compressor(libdeflate_alloc_compressor(best_level),
                                                                libdeflate_free_compressor);
  Bytes stream(libdeflate_zlib_compress_bound(allocated(compressor), bytes.size()));
  stream.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  return stream;
}

bool inflate_exactly(ByteSpan stream, std::span<std::uint8_t> bytes) {
  thread_local const Deflater<libdeflate_decompressor> decompressor(libdeflate_alloc_decompressor(),
                                                                    libdeflate_free_decompressor);
  return libdeflate_zlib_decompress(allocated(decompressor), stream.data(), stream.size(), bytes.data(), bytes.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

DeflatedChunk deflate_chunk(const Chunk& chunk, Compression compression) {
  DeflatedChunk packed{chunk.checksum(), {}};
  for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset) {
    const ByteSpan bytes = chunk.bytes(static_cast<Dataset>(dataset));
    packed.streams[dataset] =
        compression == Compression::fast ? deflate_planes(bytes, chunk.shape().entries) : deflate_best(bytes);
  }
  return packed;
}

bool inflate_chunk(const DeflatedChunk& packed, Chunk& chunk) {
  for (int dataset = 0; dataset < chunk.shape().datasets(); ++dataset)
    if (!inflate_exactly(packed.streams[dataset], chunk.bytes(static_cast<Dataset>(dataset)))) return false;
  return chunk.checksum() == packed.checksum;
}

}  // namespace ducktb
