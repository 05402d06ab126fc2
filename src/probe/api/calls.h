#pragma once

#include <new>
#include <string_view>

#include "probe/api/handle.h"

// What the calls of the C interface share.

namespace ducktb {

// These set the thread's last error.
ducktb_status fail(ducktb_status status, std::string_view reason);
ducktb_status fail_on_null();
ducktb_status fail_on_missing(const MissingMaterial& missing);

// No exception may cross into C.
template <class Call>
ducktb_status with_status(Call call) noexcept {
  try {
    return call();
  } catch (const InputError& error) {
    return fail(DUCKTB_BAD_POSITION, error.what());
  } catch (const MissingMaterial& error) {
    return fail_on_missing(error);
  } catch (const MissingTable& error) {
    return fail(DUCKTB_MISSING_TABLE, error.what());
  } catch (const BadTable& error) {
    return fail(DUCKTB_BAD_TABLE, error.what());
  } catch (const std::bad_alloc&) {
    return fail(DUCKTB_NO_MEMORY, "out of memory; ask for a smaller cache");
  } catch (const std::exception& error) {
    return fail(DUCKTB_FAILED, error.what());
  }
}

// Throws InputError for Score::illegal().
ducktb_score to_c(Score score);
ducktb_entry to_c(Entry entry);
ducktb_move to_c(const Turn& turn, Score score);

}  // namespace ducktb
