#pragma once

#include <filesystem>

// NFS remembers for up to a minute that a name was not there, but a folder's listing is always fresh.

namespace ducktb {

// For a name that another machine has made: waits until this one sees it. False if it never does.
bool await_name(const std::filesystem::path& path);

// Whether the name is there now. If so, this machine sees it too. It never looks a missing name up.
bool is_listed(const std::filesystem::path& path);

}  // namespace ducktb
