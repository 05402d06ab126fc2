#include "kernels/pass/row_kernel.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/pass/row_scratch.h"
#include "kernels/state/track.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pass/row_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/pass/commit-inl.h"
#include "kernels/pass/duck_merge-inl.h"
#include "kernels/pass/marking-inl.h"
#include "kernels/pass/orthodox_merge-inl.h"
#include "kernels/pass/paint-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

inline void mark_and_merge(const TilePass& pass, Workspace& workspace) {
  Block block(pass, *workspace.scratch);
  if (pass.shape.blocks() == 1) block.prefetch_tile();
  mark(pass, workspace.scratch->marks.data());
  // Most of a defender's marks fail on his inner men's moves alone, and then no other tile is read.
  const Bitboard busy_blocks = block.take_marks(pass.variant.has_duck() && pass.role == Role::defender,
                                                [&](int number, Row* lanes, Bitboard rows)
                                                    HWY_ATTR { return test_inner_men(block, number, lanes, rows); });
  for (Bitboard blocks = busy_blocks; blocks != 0; blocks &= blocks - 1) {
    block.enter(lowest(blocks));
    if (pass.own.keeps() == Squares::direct)
      DuckMerge<Squares::direct>(block, workspace.changes).merge();
    else if (pass.own.keeps() == Squares::packed)
      DuckMerge<Squares::packed>(block, workspace.changes).merge();
    else
      merge_orthodox(block, workspace.changes);
  }
}

inline const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(mark_and_merge);
HWY_EXPORT(apply);
HWY_EXPORT(write_record);
HWY_EXPORT(paint_track);
HWY_EXPORT(target_name);

Workspace::Workspace() : scratch(std::make_unique<Scratch>()) { scratch->survivors.fill(all_squares); }
Workspace::~Workspace() = default;

void run_pass(const TilePass& pass, Workspace& workspace) {
  workspace.changes.clear();
  HWY_DYNAMIC_DISPATCH(mark_and_merge)(pass, workspace);
  if (!pass.shape.has_twins() || workspace.changes.empty()) return;
  add_twins(workspace.changes, pass.role, pass.variant.rules, workspace.scratch->twinned);
  std::swap(workspace.changes, workspace.scratch->twinned);
}

void apply_changes(const Workspace& workspace, Tile& tile) { HWY_DYNAMIC_DISPATCH(apply)(workspace.changes, tile); }

std::size_t record_changes(Workspace& workspace, int ply, Role role, Rules rules, Bytes& track) {
  return HWY_DYNAMIC_DISPATCH(write_record)(workspace.changes, ply, role, rules, workspace.scratch->record_parts,
                                            track);
}

void paint(ByteSpan track, Role role, Rules rules, Values& values, std::size_t first) {
  HWY_DYNAMIC_DISPATCH(paint_track)(track, role, rules, values, first);
}

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace ducktb
#endif
