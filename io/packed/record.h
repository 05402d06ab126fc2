#pragma once

#include <optional>
#include <span>

#include "base/bytes.h"

// A record holds the blocks of one chunk: a checksum, the sizes of all blocks but the last, and their bytes.
// A chunk with no coded entry has none.

namespace ducktb::packed {

// `seal` goes into the checksum, so that the record is valid in its own place alone.
Bytes make_record(std::span<const Bytes> blocks, std::uint64_t seal);

// The bytes of one of a record's `blocks`. Empty if any part of the record is damaged.
std::optional<ByteSpan> block_in_record(ByteSpan record, std::uint64_t seal, std::size_t blocks, std::size_t block);

constexpr std::uint64_t record_seal(std::uint64_t model_checksum, std::uint64_t chunk) {
  return model_checksum + chunk;
}

}  // namespace ducktb::packed
