#include "workers/origin.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/hash.hpp"
#include "options/table.hpp"
#include "report/text.hpp"
#include "workers/recipe.hpp"

namespace heddle::workers {
namespace {

using Lines = std::vector<std::string_view>;

Lines without(Lines lines, const Lines& others) {
  std::erase_if(lines,
                [&](std::string_view line) { return std::ranges::count(others, line) != 0; });
  return lines;
}

std::string describeSettings(const Lines& lines) {
  return lines.empty() ? "the default" : fmt::format("`{}`", fmt::join(lines, "`, `"));
}

std::span<const std::string> afterName(const std::vector<std::string>& arguments) {
  return std::span(arguments).subspan(arguments.empty() ? 0 : 1);
}

class ExecutableFile {
 public:
  struct Extent {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  explicit ExecutableFile(const std::string& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) throw FileError(fmt::format("cannot read `{}`: {}", path, std::strerror(errno)));
    const auto header = valueAt<Elf64_Ehdr>(0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
      throw FileError(fmt::format("`{}` is not an executable", path));
    }
    for (unsigned index = 0; index < header.e_phnum; index++) {
      segments_.push_back(valueAt<Elf64_Phdr>(header.e_phoff + index * sizeof(Elf64_Phdr)));
    }
  }

  [[nodiscard]] const std::vector<Elf64_Phdr>& segments() const { return segments_; }

  void read(std::uint64_t offset, void* to, std::uint64_t size) {
    file_.seekg(static_cast<std::streamoff>(offset));
    if (!file_.read(static_cast<char*>(to), static_cast<std::streamsize>(size))) {
      throw FileError(fmt::format("`{}` is not a whole executable", path_));
    }
  }

  // Where the file names the folder of Heddle's runtime. Heddle's linker pads that name with
  // slashes, so that its length moves nothing. The first release did not, and hashed the name too.
  [[nodiscard]] Extent findPaddedRunPath() {
    const auto dynamic = std::ranges::find(segments_, Elf64_Word{PT_DYNAMIC}, &Elf64_Phdr::p_type);
    if (dynamic == segments_.end()) return {};
    std::uint64_t strings = 0;
    std::optional<std::uint64_t> name;
    for (std::uint64_t at = 0; at < dynamic->p_filesz; at += sizeof(Elf64_Dyn)) {
      const auto entry = valueAt<Elf64_Dyn>(dynamic->p_offset + at);
      if (entry.d_tag == DT_STRTAB) strings = entry.d_un.d_ptr;
      if (entry.d_tag == DT_RUNPATH) name = entry.d_un.d_val;
    }
    for (const Elf64_Phdr& segment : segments_) {
      if (!name || segment.p_type != PT_LOAD || strings - segment.p_vaddr >= segment.p_filesz) {
        continue;
      }
      const std::uint64_t begin = segment.p_offset + (strings - segment.p_vaddr) + *name;
      std::string text;
      std::getline(file_.seekg(static_cast<std::streamoff>(begin)), text, '\0');
      if (text.find("//") != std::string::npos) return {begin, begin + text.size()};
    }
    return {};
  }

 private:
  template <typename T>
  [[nodiscard]] T valueAt(std::uint64_t offset) {
    T value{};
    read(offset, &value, sizeof value);
    return value;
  }

  std::string path_;
  std::ifstream file_;
  std::vector<Elf64_Phdr> segments_;
};

// As this release would write them, and without the one that only says where the folder was.
std::string comparableSettings(const std::string& text, SavedFile::Kind kind) try {
  Settings settings = decodeSettings(text);
  settings.programFolder.clear();
  return decisiveSettings(settings, kind);
} catch (const std::runtime_error&) {
  return text;  // a later release's, which will differ
}

std::string findOtherOptions(const Origin& saved, const Origin& current, SavedFile::Kind kind) {
  if (!std::ranges::equal(afterName(saved.arguments), afterName(current.arguments))) {
    return fmt::format("it is of the program with other arguments (`{}`)",
                       fmt::join(afterName(saved.arguments), " "));
  }
  const std::string savedSettings = comparableSettings(saved.settings, kind);
  const std::string currentSettings = comparableSettings(current.settings, kind);
  if (savedSettings != currentSettings) {
    const Lines before = report::linesOf(savedSettings);
    const Lines now = report::linesOf(currentSettings);
    return fmt::format("it was saved with {}, and this check has {}",
                       describeSettings(without(before, now)),
                       describeSettings(without(now, before)));
  }
  return saved.races != current.races ? "it was saved with other declarations of races" : "";
}

Mismatch otherHeddle() { return {Mismatch::Kind::OtherBuild, "another build of Heddle saved it"}; }

// Says why two executables differ. Only recipes can prove that the program itself is unchanged.
// Without them, its name stands for it whenever something else could explain the difference.
Mismatch explainOtherCode(const Origin& saved, const Origin& current) {
  using enum Mismatch::Kind;
  const bool haveRecipes = !saved.recipe.empty() && !current.recipe.empty();
  if (haveRecipes ? !isSameProgram(decodeRecipe(saved.recipe), decodeRecipe(current.recipe))
                  : !haveSameName(saved, current)) {
    return {OtherCheck, "it is of another program, or of this one before a change"};
  }
  if (saved.engine != current.engine) return otherHeddle();
  if (current.engine == 0) {
    return {OtherBuild, "the program, or the Heddle that is linked into it, has changed"};
  }
  if (haveRecipes) {
    return {OtherBuild,
            "the same sources now give other code, so their paths, a library, the compiler or "
            "Heddle's own part of it has changed"};
  }
  if (saved.executable == current.executable) {
    return {OtherCheck, fmt::format("its executable `{}` has changed", saved.executable)};
  }
  if (saved.folder == current.folder) return {OtherCheck, "it is of another program"};
  return {OtherBuild,
          fmt::format("it is of `{}`, and the executable here has other code", saved.executable)};
}

}  // namespace

std::uint64_t hashOfExecutable(const std::string& path) {
  ExecutableFile file(path);
  const ExecutableFile::Extent runPath = file.findPaddedRunPath();
  std::uint64_t hash = 0;
  std::string piece;
  for (const Elf64_Phdr& segment : file.segments()) {
    if (segment.p_type != PT_LOAD) continue;
    // The file's header says where its section table is, which moves with the debug information.
    const std::uint64_t end = segment.p_offset + segment.p_filesz;
    for (std::uint64_t at = std::max(segment.p_offset, sizeof(Elf64_Ehdr)); at < end;
         at += piece.size()) {
      piece.resize(std::min<std::uint64_t>(end - at, 1 << 16));
      file.read(at, piece.data(), piece.size());
      const std::uint64_t blankEnd = std::min(runPath.end, at + piece.size());
      for (std::uint64_t blank = std::max(runPath.begin, at); blank < blankEnd; blank++) {
        piece[blank - at] = '/';
      }
      hash = hashOf(piece, hash);
    }
  }
  return hash;
}

std::string changedSettings(const Settings& settings, const Settings& base) {
  return options::encodeChanges(settings, base, [](const options::Option&) { return true; });
}

std::string decisiveSettings(const Settings& settings, SavedFile::Kind kind) {
  using options::Decides;
  using options::Option;
  const auto ofCheckpoint = [](const Option& row) { return row.decides == Decides::Behaviour; };
  const auto ofSearch = [](const Option& row) { return row.decides != Decides::Nothing; };
  return options::encodeChanges(settings, {},
                                kind == SavedFile::Kind::Checkpoint ? +ofCheckpoint : +ofSearch);
}

std::string limitsOf(const Settings& settings) {
  Settings limits;
  limits.samples = settings.samples;
  limits.seed = settings.seed;
  limits.search.maxPreemptions = settings.search.maxPreemptions;
  // Otherwise the time was for only a part of the search.
  if (settings.resumeFile.empty() && settings.shards == 0) {
    limits.search.timeoutSeconds = settings.search.timeoutSeconds;
  }
  return changedSettings(limits, {});
}

Mismatch findMismatch(const Origin& saved, const Origin& current, SavedFile::Kind kind) {
  Mismatch mismatch;
  if (saved.program != current.program) {
    mismatch = explainOtherCode(saved, current);
  } else if (saved.engine != current.engine) {
    mismatch = otherHeddle();
  }
  if (mismatch.kind == Mismatch::Kind::OtherCheck) return mismatch;
  const std::string options = findOtherOptions(saved, current, kind);
  return options.empty() ? mismatch : Mismatch{Mismatch::Kind::OtherCheck, options};
}

bool haveSameName(const Origin& one, const Origin& other) {
  const auto nameOf = [](const Origin& origin) {
    return std::filesystem::path(origin.arguments.empty() ? "" : origin.arguments[0]).filename();
  };
  return nameOf(one) == nameOf(other);
}

void announceRestart(const std::string& line, std::vector<std::string>& remarks) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "note: {}\n", report::printable(line));
  remarks.push_back(line);
}

std::string describeNewSearch(const std::string& file, const std::string& cause) {
  return fmt::format(
      "the execution in `{}` no longer fits: {}; so Heddle searches again, with the command that "
      "the file holds",
      file, cause);
}

std::string quoted(const std::string& argument) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("_-+./:@%,", letter) != nullptr;
  };
  if (!argument.empty() && std::ranges::all_of(argument, isPlain)) return argument;
  std::string text = "'";
  for (const char letter : argument) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace heddle::workers
