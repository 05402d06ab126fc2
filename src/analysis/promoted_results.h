#pragma once

#include <map>
#include <mutex>

#include "probe/tablebase.h"

namespace ducktb {

// Entries for the search for tactics, which needs no plies. Its promotions lead all over tables as large as its own,
// and new memory costs nearly as much as inflating. So of dense Duck tables with that many men it caches a byte an
// entry, in which wins and losses take 0 plies. Safe from many threads.
class PromotedResults final : public EntrySource {
 public:
  PromotedResults(const Tablebase& tables, int men) : tables_(tables), men_(men) {}

  Entry stored_entry(const Position& position) const override;
  Evaluator evaluator() const { return {tables_.variant(), tables_.metric(), *this}; }

 private:
  const CachedChunks& chunks_of(const TableFile& table) const;

  const Tablebase& tables_;
  int men_;
  mutable std::mutex mutex_;
  mutable std::map<const TableFile*, CachedChunks> chunks_;
};

}  // namespace ducktb
