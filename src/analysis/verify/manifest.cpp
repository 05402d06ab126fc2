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

std::vector<std::string_view> manifest_fields(std::string_view line) {
  constexpr std::string_view separators = "\t ,;\"'";
  line = line.substr(0, line.find('#'));
  std::vector<std::string_view> fields;
  for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, start);
    fields.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return fields;
}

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

ManifestRow manifest_row(const Variant& variant, const std::vector<std::string_view>& fields) {
  if (fields.size() != 2 && fields.size() != 4)
    throw InputError("write a material, its checksum and its two longest wins, as the command `manifest` does");
  const Material material = manifest_material(variant, fields[0]);
  ManifestRow row{material.canonical(), manifest_checksum(fields[1]), std::nullopt};
  const bool swapped = material != row.material;
  if (fields.size() == 4)
    row.longest_wins = {manifest_plies(fields[swapped ? 3 : 2]), manifest_plies(fields[swapped ? 2 : 3])};
  return row;
}

}  // namespace

std::vector<ManifestRow> read_manifest(const std::filesystem::path& file, const Variant& variant) {
  std::vector<ManifestRow> rows;
  std::map<Material, std::size_t> places;
  LineReader lines(file, longest_manifest_line);
  while (const std::optional<LineReader::Line> line = lines.next()) {
    try {
      if (line->too_long || line->number > most_manifest_lines) throw InputError("this is too long for a manifest");
      const std::vector<std::string_view> fields = manifest_fields(line->text);
      if (fields.empty() || lower_case(fields[0]) == "material") continue;
      const ManifestRow row = manifest_row(variant, fields);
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
