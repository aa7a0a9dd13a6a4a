// Decides whether a saved file belongs to this check: the same program, arguments, settings and
// build of Heddle.
#pragma once

#include <span>

#include "options/settings.hpp"
#include "workers/saved_file.hpp"

namespace heddle::workers {

// Of what gets loaded, so a change of comments or debug information alone makes no difference.
// Nor does the folder that Heddle is installed in. Throws FileError.
[[nodiscard]] std::uint64_t hashOfExecutable(const std::string& path);

// Lines that decodeSettings reads, for the settings that differ from those of `base`.
[[nodiscard]] std::string changedSettings(const Settings& settings, const Settings& base);
// The settings for Origin::settings. Those at their defaults are left out, so the lines stand for
// the options of a command, and mean the same command to a release with other defaults.
[[nodiscard]] std::string decisiveSettings(const Settings& settings, SavedFile::Kind kind);
// Those for Origin::limits. A failure that sampling has found may be out of a full search's reach.
[[nodiscard]] std::string limitsOf(const Settings& settings);

struct Mismatch {
  enum class Kind : std::uint8_t {
    None,
    // The same check, as far as can be told, but compiled or searched otherwise. What the file has
    // of the search cannot be trusted, and the search must be made again.
    OtherBuild,
    OtherCheck,  // another program, or other options
  };

  Kind kind = Kind::None;
  std::string cause;  // a clause about the file
};

[[nodiscard]] Mismatch findMismatch(const Origin& saved, const Origin& current,
                                    SavedFile::Kind kind);
// Whether the two programs were started under one name, in whatever folder.
[[nodiscard]] bool haveSameName(const Origin& one, const Origin& other);

// Tells the user that a file's search is being made again, and why. A terminal gets the line at
// once, since the report may be hours away.
void announceRestart(const std::string& line, std::vector<std::string>& remarks);
// That line for a checkpoint.
[[nodiscard]] std::string describeNewSearch(const std::string& file, const std::string& cause);

// For a POSIX shell.
[[nodiscard]] std::string quoted(const std::string& argument);

}  // namespace heddle::workers
