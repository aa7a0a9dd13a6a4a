#include "cli/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "workers/saved_file.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using workers::Recipe;
using workers::SourceFile;

// Linux takes at most 128 KiB in one environment variable, and a byte needs two digits there.
constexpr std::size_t kMostIncludedBytes = 32 << 10;

std::uint64_t hashOfFile(const fs::path& path) { return hashOf(workers::readWholeFile(path)); }

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

}  // namespace

std::string recipeFor(const compile::BuildRequest& request, const std::vector<fs::path>& included) {
  Recipe recipe{{}, request.compilerFlags, request.entry, request.keepVariables};
  for (const fs::path& source : request.sources) {
    recipe.sources.push_back({source, hashOfFile(source)});
  }
  std::size_t bytes = 0;
  for (const fs::path& file : included) {
    bytes += file.native().size() + sizeof(SourceFile::hash);
    if (bytes > kMostIncludedBytes) break;
    recipe.included.push_back({file, hashOfFile(file)});
  }
  return encodeRecipe(recipe);
}

compile::BuildRequest requestIn(const Recipe& recipe) {
  compile::BuildRequest request{
      .compilerFlags = recipe.flags, .entry = recipe.entry, .keepVariables = recipe.keepVariables};
  for (const SourceFile& source : recipe.sources) request.sources.emplace_back(source.path);
  return request;
}

Recipe relocated(Recipe recipe, const workers::Relocation& relocation) {
  for (std::vector<SourceFile>* files : {&recipe.sources, &recipe.included}) {
    for (SourceFile& file : *files) file.path = relocation.apply(file.path);
  }
  for (std::string& flag : recipe.flags) flag = relocation.applyToFlag(flag);
  return recipe;
}

bool hasSources(const Recipe& recipe, const fs::path& folder) {
  return std::ranges::all_of(recipe.sources,
                             [&](const SourceFile& file) { return isFile(folder / file.path); });
}

// A header that is gone may lie elsewhere on this machine, and the compiler will tell if not.
std::string findChangedSource(const Recipe& recipe, const fs::path& folder) {
  const auto hasChanged = [&](const SourceFile& file) {
    return isFile(folder / file.path) && hashOfFile(folder / file.path) != file.hash;
  };
  for (const SourceFile& source : recipe.sources) {
    if (!isFile(folder / source.path)) return fmt::format("`{}` is gone", source.path);
    if (hasChanged(source)) return fmt::format("`{}` has changed", source.path);
  }
  const auto header = std::ranges::find_if(recipe.included, hasChanged);
  if (header == recipe.included.end()) return "";
  return fmt::format("a file that the program includes, `{}`, has changed", header->path);
}

}  // namespace heddle::cli
