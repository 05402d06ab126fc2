#pragma once

#include "chess/position.h"
#include "chess/variant.h"
#include "probe/api/ducktb.h"

namespace ducktb {

// Throws InputError if the bitboards describe no board. It leaves the material and the rule of check to the tables.
Position from_bitboards(const Variant& variant, const ducktb_position& boards);
ducktb_position to_bitboards(const Position& position);

}  // namespace ducktb
