#include "cargo/recipe.hpp"

#include <algorithm>

#include "workers/relocation.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormat = "heddle recipe 1";
constexpr std::size_t kFields = 10;

// The recipe's folder lies beside its file, or in `deps` if cargo has given the file a short name.
Recipe followMove(Recipe recipe, const fs::path& file) {
  const fs::path here = absolute(file).lexically_normal().parent_path();
  for (const fs::path& parent : {here, here / "deps"}) {
    const fs::path folder = parent / recipe.folder.filename();
    if (folder == recipe.folder || !exists(folder)) continue;
    const workers::Relocation move = workers::relocationBetween(recipe.folder, folder);
    recipe.folder = folder;
    recipe.rustcFolder = move.apply(recipe.rustcFolder);
    for (Fields* words : {&recipe.bitcode, &recipe.rlibs, &recipe.linkerFlags}) {
      for (std::string& word : *words) word = move.applyToFlag(word);
    }
    break;
  }
  return recipe;
}

}  // namespace

void writeRecipe(const Recipe& recipe, const std::filesystem::path& file) {
  writeFile(file, encode({kFormat, recipe.folder, recipe.package, recipe.crate, recipe.source,
                          recipe.rustc, recipe.rustcFolder, encode(recipe.bitcode),
                          encode(recipe.rlibs), encode(recipe.linkerFlags)}));
}

std::optional<Recipe> readRecipe(const std::filesystem::path& file) {
  const Fields fields = decode(readFile(file)).value_or(Fields{});
  if (fields.size() != kFields || fields[0] != kFormat) return std::nullopt;
  return followMove({.folder = fields[1],
                     .package = fields[2],
                     .crate = fields[3],
                     .source = fields[4],
                     .rustc = fields[5],
                     .rustcFolder = fields[6],
                     .bitcode = decode(fields[7]).value(),
                     .rlibs = decode(fields[8]).value(),
                     .linkerFlags = decode(fields[9]).value()},
                    file);
}

fs::path findTestExecutable(const fs::path& folder, const std::string& crate,
                            const std::string& test) {
  fs::path latest;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const Recipe recipe{.folder = entry.path(), .crate = crate};
    if (entry.path().extension() != ".heddle" || !exists(recipe.executable()) ||
        std::ranges::count(decode(readFile(recipe.testList())).value_or(Fields{}), test) == 0) {
      continue;
    }
    if (latest.empty() || last_write_time(recipe.executable()) > last_write_time(latest)) {
      latest = recipe.executable();
    }
  }
  return latest;
}

}  // namespace heddle::cargo
