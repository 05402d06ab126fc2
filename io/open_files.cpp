#include "io/open_files.h"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

namespace ducktb {

OpenFiles::OpenFiles(std::size_t most_bytes) {
  constexpr std::size_t usual_successors = 8;
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  most_ = std::min<rlim_t>(std::max(most_bytes / bytes_each, usual_successors), descriptors.rlim_cur / 4 + 1);
}

void OpenFiles::keep(File file) {
  if (const auto kept = std::ranges::find(files_, file); kept != files_.end()) files_.erase(kept);
  files_.push_front(std::move(file));
  if (files_.size() > most_) files_.pop_back();
}

void OpenFiles::drop(const File& file) { std::erase(files_, file); }

}  // namespace ducktb
