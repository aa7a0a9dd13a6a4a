#include "workers/relocation.hpp"

#include <algorithm>

namespace heddle::workers {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> withAncestors(const std::vector<fs::path>& folders) {
  std::vector<fs::path> all;
  for (fs::path folder : folders) {
    // The root is its own parent.
    for (; std::ranges::count(all, folder) == 0; folder = folder.parent_path()) {
      all.push_back(folder);
    }
  }
  return all;
}

}  // namespace

fs::path Relocation::apply(const fs::path& path) const {
  if (from.empty() || !path.is_absolute()) return path;
  const fs::path rest = path.lexically_normal().lexically_relative(from);
  if (rest.empty() || *rest.begin() == "..") return path;
  const fs::path moved = rest == "." ? to : to / rest;
  std::error_code ignored;
  return exists(moved, ignored) ? moved : path;
}

std::string Relocation::applyToFlag(const std::string& flag) const {
  const std::size_t slash = flag.find('/');
  if (slash == std::string::npos || flag.starts_with("-D")) return flag;
  return flag.substr(0, slash) + apply(flag.substr(slash)).string();
}

Relocation relocationBetween(fs::path before, fs::path now) {
  while (before.has_filename() && before.filename() == now.filename()) {
    before = before.parent_path();
    now = now.parent_path();
  }
  return {std::move(before), std::move(now)};
}

std::vector<Relocation> guessRelocations(const std::vector<fs::path>& before,
                                         const std::vector<fs::path>& now) {
  std::vector<Relocation> guesses(1);
  const std::vector<fs::path> origins = withAncestors(before);
  for (const fs::path& to : withAncestors(now)) {
    for (const fs::path& from : origins) guesses.push_back({from, to});
  }
  return guesses;
}

}  // namespace heddle::workers
