// Finds the files that a saved file names, after their folder has moved or on another machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::workers {

// A guess that what lay under one folder now lies under another. The default moves nothing.
struct Relocation {
  std::filesystem::path from;
  std::filesystem::path to;

  // A path that is relative, outside `from` or absent from `to` stays as it is.
  [[nodiscard]] std::filesystem::path apply(const std::filesystem::path& path) const;
  // The same for a compiler flag that ends in a path.
  [[nodiscard]] std::string applyToFlag(const std::string& flag) const;
};

// The move that has taken the one absolute path to the other.
[[nodiscard]] Relocation relocationBetween(std::filesystem::path before, std::filesystem::path now);

// The likeliest first, starting with no move at all. Each takes a folder at or above one of
// `before` to a folder at or above one of `now`. All those paths are absolute.
[[nodiscard]] std::vector<Relocation> guessRelocations(
    const std::vector<std::filesystem::path>& before,
    const std::vector<std::filesystem::path>& now);

}  // namespace heddle::workers
