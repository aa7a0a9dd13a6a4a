// Tells the system's headers and the standard libraries from the user's own code.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

namespace heddle::report {

constexpr std::array kLibraryRoots = {"/usr/include/", "/usr/lib/", "/rustc/", "/rust/deps/"};
constexpr std::array kLibraryFolders = {
    "/include/c++/",     "/lib/rustlib/",     "/lib/heddle/loom/", "/lib/clang/",
    "/include/heddle/",  "/include/gtest/",   "/include/gmock/",   "/googletest/src/g",
    "/googlemock/src/g", "/rust/heddle/src/", "/libstdc++-v3/"};

[[nodiscard]] inline bool isLibraryFile(std::string_view file) {
  const std::string path = std::filesystem::path(file).lexically_normal();
  const auto isRoot = [&](const char* root) { return path.starts_with(root); };
  const auto isFolder = [&](const char* folder) { return path.find(folder) != std::string::npos; };
  return std::ranges::any_of(kLibraryRoots, isRoot) ||
         std::ranges::any_of(kLibraryFolders, isFolder);
}

// Where the crate's own folder starts, if cargo fetched the file from a registry; otherwise 0.
[[nodiscard]] inline std::size_t startOfFetchedCrate(std::string_view file) {
  constexpr std::string_view kRegistries = "/registry/src/";
  constexpr std::size_t kHashDigits = 16;  // at the end of the registry's name
  const std::size_t start = file.find(kRegistries);
  if (start == std::string_view::npos || !file.starts_with('/')) return 0;
  const std::size_t end = file.find('/', start + kRegistries.size());
  return file.substr(0, end).rfind('-') + 1 + kHashDigits == end ? end + 1 : 0;
}

}  // namespace heddle::report
