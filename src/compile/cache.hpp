// Keeps files that are slow to make and depend on nothing but their key.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include "compile/cache_entry.hpp"

namespace heddle::compile {

// HEDDLE_CACHE, or else `heddle` in the user's cache folder. Empty if there is none.
[[nodiscard]] std::filesystem::path cacheFolder();

// Returns the entry of this name, having called `make` to write it if it was not there. Runs that
// ask at the same time make it once, and none ever sees half a file. A folder that is empty or
// cannot be written gives way to `fallback`.
[[nodiscard]] std::filesystem::path cached(
    const std::filesystem::path& folder, const std::filesystem::path& fallback,
    const std::string& name, const std::function<void(const std::filesystem::path&)>& make);

// For entries that are looked up and stored in two steps. A look-up keeps the entry from being
// removed as unused.
[[nodiscard]] bool useIfPresent(const std::filesystem::path& entry);
// Replaces the entry in one step. Returns false, and leaves it alone, if `write` does.
bool putInCache(const std::filesystem::path& folder, const std::string& name,
                const std::function<bool(const std::filesystem::path&)>& write);

// Returns whether it could.
[[nodiscard]] bool linkOrCopy(const std::filesystem::path& from, const std::filesystem::path& to);

[[nodiscard]] std::string hashOf(const std::string& text);

}  // namespace heddle::compile
