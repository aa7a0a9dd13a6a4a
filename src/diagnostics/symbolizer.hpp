// Turns code addresses of this process's executable into functions and source positions.
#pragma once

#include <sys/types.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"
#include "report/result.hpp"
#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Asks one llvm-symbolizer, which it starts on the first question: a clean check never pays for
// it. Without one, frames are bare addresses.
class Symbolizer {
 public:
  Symbolizer() = default;
  // For another checking executable. Each is loaded where it was linked.
  explicit Symbolizer(std::string executable) : executable_(std::move(executable)) {}
  Symbolizer(const Symbolizer&) = delete;
  Symbolizer& operator=(const Symbolizer&) = delete;

  // Innermost first, inlined calls included.
  [[nodiscard]] std::vector<report::Frame> framesOf(const CallStack& stack);
  // The innermost line of the user's own, or failing that of a library's.
  [[nodiscard]] report::SourcePosition positionOf(const CallStack& stack);
  [[nodiscard]] report::Frame functionAt(Address entry);
  // Whether this is a standard library at work on its threads, panics or output.
  [[nodiscard]] bool isBookkeeping(const CallStack& stack);

  // From now on it starts no process, for a report that nobody will read.
  void silence() { trouble_ = "source lines were not asked for"; }
  // Why frames lack names and lines, or nothing if all is well.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

 private:
  const std::vector<report::Frame>& framesAt(Address instruction);
  std::optional<std::string> ask(Address instruction);
  void start();

  std::map<Address, std::vector<report::Frame>> known_;
  std::string executable_;  // empty for this process's own
  std::string trouble_;
  Address loadBias_ = 0;
  Subprocess process_;
  Descriptor socket_;
};

// Relative to the working directory if the file lies within it.
[[nodiscard]] std::string displayPath(const std::string& file);

inline const char* symbolizerProgram() {
  const char* chosen = std::getenv("HEDDLE_SYMBOLIZER");
  return chosen != nullptr && *chosen != '\0' ? chosen : "llvm-symbolizer-22";
}

}  // namespace heddle::runtime
