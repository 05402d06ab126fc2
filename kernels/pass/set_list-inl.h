// Lists of sets of squares, made and walked with no branch on the data. Highway compiles this once for each instruction
// set.
#if defined(DUCKTB_KERNELS_SET_LIST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_SET_LIST_INL
#undef DUCKTB_KERNELS_SET_LIST_INL
#else
#define DUCKTB_KERNELS_SET_LIST_INL
#endif

#include "kernels/pass/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// For each set of eight rows, their numbers in rising order.
constexpr auto rows_in_order = [] {
  std::array<std::array<std::uint8_t, most_vector_rows>, 256> numbers{};
  for (unsigned rows = 0; rows < numbers.size(); ++rows) {
    std::size_t size = 0;
    for (const int row : SquaresOf(rows)) numbers[rows][size++] = static_cast<std::uint8_t>(row);
  }
  return numbers;
}();

// A list in a LabelledSets.
struct SetList {
  explicit SetList(LabelledSets& room) : sets(room.sets.data()), labels(room.labels.data()) {}

  // Adds the rows that have a lane set, labelled from `label` on.
  // Highway's Compress would do, but g++ 12 has it copy a table of 2 KiB at each call.
  HWY_INLINE void add_filled(Rows rows, std::uint32_t label) {
    const hn::Rebind<std::uint32_t, Tag> halves;
    const std::uint8_t filled = filled_rows(rows);
    const auto order = hn::PromoteTo(halves, hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), rows_in_order[filled].data()));
    store(hn::TableLookupLanes(rows, hn::IndicesFromVec(Tag(), hn::PromoteTo(Tag(), order))), sets + size);
    hn::StoreU(hn::Add(order, hn::Set(halves, label)), halves, labels + size);
    size += count(filled);
  }

  // Keeps the set only if told to, and takes no branch to decide.
  HWY_INLINE void add_if(bool keep, Bitboard set, std::uint32_t label) {
    sets[size] = set;
    labels[size] = label;
    size += static_cast<std::size_t>(keep);
  }

  Bitboard* sets;
  std::uint32_t* labels;
  std::size_t size = 0;
};

// Calls visit(label, square) for each square of each set, and leaves a set once that returns false. Each round takes
// one square from every set, so that no branch depends on their sizes. It uses the list up.
template <class Visit>
HWY_INLINE void for_each_listed(SetList list, Visit&& visit) {
  while (list.size != 0) {
    const std::size_t size = std::exchange(list.size, 0);
    for (std::size_t i = 0; i < size; ++i) {
      const Bitboard set = list.sets[i];
      const std::uint32_t label = list.labels[i];
      const bool goes_on = visit(std::size_t{label}, static_cast<std::size_t>(lowest(set)));
      list.add_if(goes_on & more_than_one(set), set & (set - 1), label);
    }
  }
}

// Takes out of a list the sets for which takes(label, set) is true.
template <class Takes>
HWY_INLINE SetList take_out(SetList list, Takes&& takes) {
  const std::size_t size = std::exchange(list.size, 0);
  for (std::size_t i = 0; i < size; ++i)
    if (!takes(std::size_t{list.labels[i]}, list.sets[i])) list.add_if(true, list.sets[i], list.labels[i]);
  return list;
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
