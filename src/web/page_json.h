#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "analysis/review/judgement.h"
#include "probe/rating.h"

// The parts that the page's replies share. page/api.ts has their types.
namespace ducktb::web {

// A path or a player's name need not be UTF-8.
std::string text_of(const nlohmann::json& reply);

// Null without a depth to mate.
nlohmann::json value_json(Rules rules, Category category, const std::optional<Score>& dtm);
nlohmann::json turn_json(const Variant& variant, const Position& position, Turn turn);
// A game's first position.
nlohmann::json ply_json(const Variant& variant, const Position& position, const Rating& rating);
// A later one: `rating` is of the position that the turn leads to.
nlohmann::json ply_json(const Variant& variant, const Position& before, const Turn& turn, const Rating& rating);
// Null unless the turn gave something away.
nlohmann::json mistake_json(const Variant& variant, const Position& position, const Assessment& known,
                            const Judgement& judgement);

}  // namespace ducktb::web
