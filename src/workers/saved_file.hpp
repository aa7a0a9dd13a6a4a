// The one file format of checkpoints and resume files.
//
//   "HEDDLE\x1a\n", the version, a list of named sections, and the XXH3 hash of all that
//
// in ByteWriter's encoding, but for the hash's eight bytes, lowest first. A reader skips the
// sections that it does not know and takes missing ones as empty, so a new one needs no new
// version.
#pragma once

#include <stdexcept>

#include "workers/work.hpp"

namespace heddle::workers {

// what() is a whole message for the user, which names the file.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What a search is of.
struct Origin {
  std::uint64_t program = 0;  // a hash of its code and data
  std::uint64_t engine = 0;   // and of Heddle's runtime; 0 if that is unknown, or is in the program
  std::string settings;       // those that decide which executions there are, and which fail
  std::uint64_t races = 0;    // a hash of the declarations
  std::vector<std::string> arguments;  // with the program's name
  std::string executable;
  std::string folder;
  std::string recipe;  // see Settings
  std::string racesFile;
  std::string limits;  // the settings that led the search to a checkpoint's failure
};

// A search at one moment.
struct SearchState {
  std::vector<Work> left;
  Tally done;
  std::string refinements;
  std::string notes;
  std::uint64_t partition = 0;  // of a shard that has its share
  bool isWhole = false;         // a shard that has taken on the whole search
};

struct SavedFile {
  // A checkpoint's only work is the graph that failed.
  enum class Kind : std::uint8_t { Checkpoint, Resume };

  Kind kind = Kind::Checkpoint;
  Origin origin;
  SearchState state;
  std::string failure;  // where it is, for a debugger, in the program's own terms
};

// These throw FileError.
[[nodiscard]] std::string readWholeFile(const std::string& path);
[[nodiscard]] SavedFile readSavedFile(const std::string& path, SavedFile::Kind kind);
// The file is whole, and the old one or the new, whenever the process or the machine stops.
void writeSavedFile(const std::string& path, const SavedFile& file);
// That its folder takes a new file, and that no file of the user's own would be lost.
void requireReplaceable(const std::string& path);

}  // namespace heddle::workers
