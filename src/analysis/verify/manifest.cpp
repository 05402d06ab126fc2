#include "analysis/verify/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/text.h"
#include "table/score.h"

namespace ducktb {
namespace {

constexpr std::size_t longest_manifest_line = 4096;
constexpr std::uint64_t most_manifest_lines = 1'000'000;

using ManifestFields = std::vector<std::string_view>;

// Split at tabs, or if there are none at semicolons, commas or spaces. A blank line or a comment has none.
ManifestFields manifest_fields(std::string_view line) {
  ManifestFields fields;
  if (trimmed(line).starts_with('#')) return fields;
  const char separator = is_one_of('\t', line) ? '\t' : is_one_of(';', line) ? ';' : is_one_of(',', line) ? ',' : ' ';
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    std::string_view field = trimmed(line.substr(start, end - start));
    while (!field.empty() && is_one_of(field.front(), "\"'")) field.remove_prefix(1);
    while (!field.empty() && is_one_of(field.back(), "\"'")) field.remove_suffix(1);
    if (separator != ' ' || !field.empty()) fields.push_back(field);
    start = end + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

// Where the material, the checksum and the two longest wins are.
class ManifestColumns {
 public:
  // False if the line is no header.
  bool take_from(const ManifestFields& header) {
    const auto place_of = [&](std::string_view name) -> std::size_t {
      const auto found = std::ranges::find(header, name, lower_case);
      return found == header.end() ? SIZE_MAX : found - header.begin();
    };
    if (place_of("material") == SIZE_MAX) return false;
    places_ = {place_of("material"), place_of("checksum"), place_of("longest_win_w"), place_of("longest_win_b")};
    return true;
  }

  // Empty where the line has none.
  std::array<std::string_view, 4> pick(const ManifestFields& fields) const {
    std::array<std::string_view, 4> picked;
    std::ranges::transform(places_, picked.begin(),
                           [&](std::size_t place) { return place < fields.size() ? fields[place] : ""; });
    return picked;
  }

 private:
  std::array<std::size_t, 4> places_{0, 1, 2, 3};
};

// A custom piece is defined by its tables, so a letter that is not known means that they are all missing.
Material manifest_material(Variant variant, std::string_view name) {
  for (const char kind : name)
    if (is_upper(kind) && kind != 'V' && !variant.pieces.has(kind)) variant.pieces.define(fmt::format("{}=N", kind));
  return Material::parse(variant, name);
}

std::uint64_t manifest_checksum(std::string_view text) {
  std::uint64_t checksum = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 16 || std::from_chars(text.data(), end, checksum, 16).ptr != end)
    throw InputError(fmt::format("{} is no checksum, which has 16 hexadecimal digits", excerpt(text)));
  return checksum;
}

int manifest_plies(std::string_view text) {
  const std::optional<int> plies = parse_count(text, Score::max_plies);
  if (!plies) throw InputError(fmt::format("{} is no number of plies", excerpt(text)));
  return *plies;
}

ManifestRow manifest_row(const Variant& variant, const std::array<std::string_view, 4>& fields) {
  if (fields[0].empty() || fields[1].empty() || fields[2].empty() != fields[3].empty())
    throw InputError("write a material, its checksum and its two longest wins, as the command `manifest` does");
  const Material material = manifest_material(variant, fields[0]);
  ManifestRow row{material.canonical(), manifest_checksum(fields[1]), std::nullopt};
  const bool swapped = material != row.material;
  if (!fields[2].empty())
    row.longest_wins = {manifest_plies(fields[swapped ? 3 : 2]), manifest_plies(fields[swapped ? 2 : 3])};
  return row;
}

}  // namespace

std::vector<ManifestRow> read_manifest(const std::filesystem::path& file, const Variant& variant) {
  std::vector<ManifestRow> rows;
  std::map<Material, std::size_t> places;
  ManifestColumns columns;
  LineReader lines(file, longest_manifest_line);
  while (const std::optional<LineReader::Line> line = lines.next()) {
    try {
      if (line->too_long || line->number > most_manifest_lines) throw InputError("this is too long for a manifest");
      const ManifestFields fields = manifest_fields(line->text);
      if (fields.empty() || columns.take_from(fields)) continue;
      const ManifestRow row = manifest_row(variant, columns.pick(fields));
      const auto [place, is_new] = places.try_emplace(row.material, rows.size());
      if (is_new) rows.push_back(row);
      if (rows[place->second] != row)
        throw InputError(
            fmt::format("an earlier line says otherwise of {}; keep one manifest for each rule set and metric",
                        row.material.name()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, line {}: {}", file.string(), line->number, error.what()));
    }
  }
  if (rows.empty())
    throw InputError(fmt::format("{} lists no table; the command `manifest` writes one", file.string()));
  return rows;
}

}  // namespace ducktb
