#include "fuzz_target.h"
#include "table/material.h"

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  Material material;
  if (!accepts([&] { material = Material::parse(variant, text); })) return;
  require(Material::parse(variant, material.name()) == material, "a name is read back");
  require(material.canonical() == material.swapped().canonical(), "both ways round lead to one file");
  for (const Material& successor : material.successors(variant))
    require(accepts([&] { successor.check(variant); }), "a successor is a table too");
}
