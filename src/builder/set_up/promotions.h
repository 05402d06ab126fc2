#pragma once

#include <string>

#include "chess/variant.h"
#include "table/material.h"

namespace ducktb {

// The promotions of this side's pawn that decide its value: no other is ever better than all of them.
std::string promotions_that_count(const Variant& variant, const Material& material, Color color, char pawn);

}  // namespace ducktb
