#include <vector>

#include "cli/program.h"

int main(int argc, char** argv) {
  using namespace ducktb;
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_build_command());
  commands.push_back(make_plan_command());
  commands.push_back(make_status_command());
  commands.push_back(make_manifest_command());
  commands.push_back(make_convert_command());
  commands.push_back(make_probe_command());
  commands.push_back(make_stats_command());
  commands.push_back(make_find_command());
  commands.push_back(make_verify_command());
  commands.push_back(make_material_command());
  commands.push_back(make_review_command());
  commands.push_back(make_perft_command());
  commands.push_back(make_engine_command());
  commands.push_back(make_serve_command());
  return run_program("ducktb", "Endgame tablebases for Duck Chess, orthodox and fairy chess", commands, argc, argv);
}
