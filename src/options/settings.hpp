// Everything that a checking executable needs to know from the command line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/options.hpp"
#include "options/client_settings.hpp"
#include "options/input_settings.hpp"

namespace heddle {

enum class Format : std::uint8_t { Human, Json, Junit, Sarif };

struct Settings {
  SearchOptions search;
  Format format = Format::Human;
  std::uint64_t unroll = 0;  // 0: no bound
  bool leaks = false;
  bool spuriousWakeups = true;
  bool volatileIsAtomic = false;
  bool reuseAddresses = true;
  bool triesOtherInputs = true;  // after a search that finds nothing
  InputSettings inputs;
  std::uint32_t allowed = 0;  // the bit of each Allowance that was given
  bool allowIncomplete = false;
  bool printExecutions = false;
  std::string racesFile;  // declares races deliberate
  std::string dotFile;
  std::string htmlFile;
  std::string junitFile;
  std::string sarifFile;
  std::string subject;        // what those three call the thing that is checked
  bool keepsPicture = false;  // in resultFile, for the page of a suite
  // What the program is told its working folder is. Reports' paths start from the real one.
  std::string programFolder;
  double buildSeconds = 0;
  // Receives the exit code once the result is printed. Without that, the command that waits could
  // take an executable that ended early with status 0 for an `ok`.
  std::string receiptFile;
  std::string resultFile;   // receives the result as JSON too, once it is printed
  bool colour = false;      // even where the output is no terminal
  bool showOutput = false;  // of the first execution, where none fails

  std::string checkpointFile;  // a failure is saved there
  // If that file fits this executable, its arguments and its settings, it is replayed in place of a
  // search. Otherwise the search is made, and removes the file unless it fails.
  bool reuseCheckpoint = false;
  bool replay = false;  // the file must fit, and there is no search
  bool debug = false;   // a replay ends by stopping for the debugger at the failure
  std::string recipe;   // how to build this executable again, if it is a temporary one

  std::uint32_t workers = 0;  // 0: one for each core
  std::string tokenPipe;      // if set, each worker but the first needs a byte from this FIFO
  std::string resumeFile;
  std::uint32_t shard = 0;  // from 1
  std::uint32_t shards = 0;
  std::uint64_t samples = 0;  // random executions, in place of the search
  std::uint64_t seed = 1;
  bool estimate = false;   // only estimates the size of the search
  bool timeFloor = false;  // also times one execution with no search

  bool robustness = false;     // an execution that is not sequentially consistent is a bug
  bool observational = false;  // unless only loads whose value is never used make it so
  double fixSeconds = 2;       // of processor time, to find and verify a fix; 0: none is sought
  std::string patchFile;       // receives the patch of a fix or a relaxation
  std::string candidateFile;   // the check is one with other orders; see fixes/candidate_file.hpp

  ClientSettings clients;
};

// The command passes Settings to the executable that it built in this environment variable.
constexpr const char* kSettingsVariable = "HEDDLE_SETTINGS";

[[nodiscard]] std::string encodeSettings(const Settings& settings);
// Missing keys keep their defaults. Throws std::runtime_error, naming the fault.
[[nodiscard]] Settings decodeSettings(const std::string& text);

}  // namespace heddle
