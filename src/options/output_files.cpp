#include "options/output_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "options/table.hpp"

namespace heddle::options {
namespace {

namespace fs = std::filesystem;

// In `--html a.c b.c` the option's own file was forgotten, and a.c must survive that.
bool isInput(const fs::path& file) {
  constexpr std::array kExtensions = {".c", ".cc",     ".cpp", ".cxx",  ".c++",    ".C",
                                      ".h", ".hpp",    ".rs",  ".ll",   ".bc",     ".o",
                                      ".a", ".litmus", ".tpl", ".toml", ".heddle", ".checkpoint"};
  std::error_code ignored;
  return fs::exists(file, ignored) &&
         std::ranges::count(kExtensions, fs::canonical(file, ignored).extension().string()) != 0;
}

bool isReportFile(const Option& option) {
  return option.form == Form::OutputFile && option.group == Group::Output;
}

const std::string& fileOf(const Option& option, const Settings& settings) {
  return *std::get<const std::string*>(option.valueIn(settings));
}

}  // namespace

std::string checkedOutputFile(std::string_view flag, const std::string& file,
                              const Settings& settings) {
  if (file.empty() || file.starts_with("--")) {
    throw std::runtime_error(fmt::format("{} needs the name of a file to write", flag));
  }
  if (isInput(file)) {
    throw std::runtime_error(fmt::format("{} would overwrite the input `{}`", flag, file));
  }
  const fs::path path = fs::absolute(file);
  for (const Option& other : table()) {
    if (isReportFile(other) && other.flag != flag &&
        fs::path(fileOf(other, settings)).lexically_normal() == path.lexically_normal()) {
      throw std::runtime_error(fmt::format("{} and {} need different files", other.flag, flag));
    }
  }
  std::error_code ignored;
  const fs::path target = fs::exists(path, ignored) ? path : path.parent_path() / "";
  if (fs::is_directory(path, ignored)) {
    errno = EISDIR;
  } else if (access(target.c_str(), W_OK) == 0) {
    return path;
  }
  const char* cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot write `{}`: {}", file, cause));
}

void copyReportFiles(const Settings& from, Settings& to) {
  for (const Option& option : table()) {
    if (isReportFile(option)) *std::get<std::string*>(option.memberOf(to)) = fileOf(option, from);
  }
}

}  // namespace heddle::options
