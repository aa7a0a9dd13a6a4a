// The names of the cache's files, which tell them from anything else in the user's chosen folder.
#pragma once

#include <filesystem>
#include <string>

namespace heddle::compile {

[[nodiscard]] inline std::filesystem::path cacheEntry(const std::filesystem::path& folder,
                                                      const std::string& name) {
  return folder / ("heddle-" + name + ".cached");
}

// An entry that is still being written counts too.
[[nodiscard]] inline bool isCacheEntry(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with("heddle-") && name.find(".cached") != std::string::npos;
}

}  // namespace heddle::compile
