#include "workers/recipe.hpp"

#include <algorithm>
#include <filesystem>

#include "base/bytes.hpp"
#include "base/hex.hpp"

namespace heddle::workers {
namespace {

// What a flag says apart from the place of a file, which changes when the folder moves.
std::string withoutFolder(const std::string& flag) {
  const std::size_t slash = flag.find('/');
  if (slash == std::string::npos || flag.starts_with("-D")) return flag;
  return flag.substr(0, slash);
}

std::string nameOf(const SourceFile& file) { return std::filesystem::path(file.path).filename(); }

}  // namespace

std::string encodeRecipe(const Recipe& recipe) { return toHex(toBytes(recipe)); }

Recipe decodeRecipe(const std::string& text) {
  const std::string bytes = fromHex(text);
  ByteReader reader(bytes);
  Recipe recipe{.sources = reader.next<std::vector<SourceFile>>(),
                .flags = reader.next<std::vector<std::string>>(),
                .entry = reader.next<std::string>(),
                .keepVariables = reader.next<bool>()};
  if (!reader.isAtEnd()) recipe.included = reader.next<std::vector<SourceFile>>();
  if (recipe.sources.empty()) throw MalformedBytes();
  return recipe;
}

bool isSameProgram(const Recipe& one, const Recipe& other) {
  // Another compiler may read other headers, so only one that both have read can show an edit.
  const auto isEdited = [&](const SourceFile& file) {
    return std::ranges::count(other.included, nameOf(file), nameOf) != 0 &&
           std::ranges::count(other.included, file.hash, &SourceFile::hash) == 0;
  };
  return std::ranges::equal(one.sources, other.sources, {}, &SourceFile::hash, &SourceFile::hash) &&
         std::ranges::equal(one.flags, other.flags, {}, withoutFolder, withoutFolder) &&
         one.entry == other.entry && one.keepVariables == other.keepVariables &&
         std::ranges::none_of(one.included, isEdited);
}

}  // namespace heddle::workers
