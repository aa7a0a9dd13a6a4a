// Turns the command that rustc gives to a linker into a recipe.
#include <algorithm>
#include <sstream>

#include "base/process.hpp"
#include "cargo/recipe.hpp"
#include "cargo/tools.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;

// Heddle's own link command sees to these.
constexpr std::array kSystemLibraries = {"-lgcc_s",   "-lgcc_eh", "-lgcc", "-lutil", "-lrt",
                                         "-lpthread", "-lm",      "-ldl",  "-lc"};
// Those that say what is linked. The rest only shape an executable, which Heddle does its own way.
constexpr std::array kKeptOptions = {"-Bstatic",           "-Bdynamic",     "--whole-archive",
                                     "--no-whole-archive", "--start-group", "--end-group",
                                     "--defsym",           "--wrap",        "-rpath",
                                     "--library"};
constexpr std::array kOptionsWithValue = {"--defsym", "--wrap", "-rpath", "-L", "-l", "-o"};

Fields split(const std::string& text, char separator) {
  Fields parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string unescaped(std::string_view line) {
  std::string word;
  for (std::size_t index = 0; index < line.size(); index++) {
    if (line[index] == '\\' && index + 1 < line.size()) index++;
    word += line[index];
  }
  return word;
}

// The words as the linker proper would get them, each option joined to its value.
Fields normalise(const Fields& arguments) {
  Fields words;
  const auto add = [&](const std::string& argument) {
    for (const std::string& word :
         argument.starts_with("-Wl,") ? split(argument.substr(4), ',') : Fields{argument}) {
      if (!words.empty() && std::ranges::count(kOptionsWithValue, words.back()) != 0) {
        words.back() += (words.back().size() > 2 ? "=" : "") + word;
      } else {
        words.push_back(word);
      }
    }
  };
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) add(argument);
    if (!argument.starts_with('@')) continue;
    for (const std::string& line : split(readFile(argument.substr(1)), '\n')) add(unescaped(line));
  }
  return words;
}

bool isKept(const std::string& word) {
  if (!word.starts_with('-')) {
    const fs::path path = word;
    // rustc's list of symbols to keep, in a folder that is about to go.
    if (path.filename() == "symbols.o") return false;
    return word.ends_with(".o") || word.ends_with(".a") || word.ends_with(".so");
  }
  if (word.starts_with("-l")) return std::ranges::count(kSystemLibraries, word) == 0;
  return word.starts_with("-L") ||
         std::ranges::count(kKeptOptions, word.substr(0, word.find('='))) != 0;
}

}  // namespace

void recordLink(const Fields& arguments) {
  const Fields words = normalise(arguments);
  const auto outputOption = std::find_if(
      words.rbegin(), words.rend(), [](const std::string& word) { return word.starts_with("-o"); });
  if (outputOption == words.rend()) throw std::runtime_error("rustc named no file to link");
  const fs::path output = fs::absolute(outputOption->substr(2));

  const fs::path source = fs::absolute(environmentVariable(kSourceVariable));
  Recipe recipe{.folder = output.string() + ".heddle",
                .package = environmentVariable("CARGO_PKG_NAME"),
                .crate = environmentVariable("CARGO_CRATE_NAME"),
                .source = source.lexically_proximate(environmentVariable("CARGO_MANIFEST_DIR")),
                .rustc = environmentVariable(kRustcVariable),
                .rustcFolder = fs::current_path()};
  remove_all(recipe.folder);
  create_directories(recipe.folder);
  for (const std::string& word : words) {
    if (word.ends_with(".rcgu.o") && !word.starts_with('-')) {
      recipe.bitcode.push_back(recipe.folder / (std::to_string(recipe.bitcode.size()) + ".bc"));
      const fs::path saved = fs::path(word).replace_extension(".bc");  // by -Csave-temps
      fs::copy_file(exists(saved) ? saved : fs::path(word), recipe.bitcode.back());
      remove(saved);
    } else if (word.ends_with(".rlib")) {
      recipe.rlibs.push_back(word);
    } else if (isKept(word)) {
      recipe.linkerFlags.push_back(word);
    }
  }
  writeRecipe(recipe, output);
}

}  // namespace heddle::cargo
