// Finds where an execution departs from sequential consistency.
//
// It is sequentially consistent if program order, reads-from, coherence order and from-read have no
// cycle together. A cycle stays as a graph grows, so a program is robust if none of its longest
// executions has one. Those that end blocked or discarded count too.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/sc.hpp"

namespace heddle::analyses {

// How much of an event belongs to the program's behaviour.
enum class Standing : std::uint8_t {
  Own,
  // Only its place in its thread counts. This is a load whose value is never used, or an event that
  // has not run.
  Excused,
  // An event inside a trusted library. Only the synchronisation that it acquires counts, unless the
  // program writes its location too.
  Trusted,
  // As Trusted, but the program learns what it read, as it does from a failed try-lock.
  Query,
};

// `from` comes before `to` in any interleaving that has both.
struct Link {
  enum class Kind : std::uint8_t {
    ProgramOrder,
    Spawn,
    Join,
    ReadsFrom,
    Synchronises,  // through a trusted library
    Coherence,
    FromRead,
  };
  Kind kind;
  Stamp from;
  Stamp to;
};

struct Violation {
  Stamp access;  // it reads `stale`, or follows it directly in coherence order
  Stamp stale;
  Stamp newer;              // a later write, which any interleaving has before the access
  std::vector<Link> cycle;  // from `newer` to the access, and back
  std::vector<Stamp> run;   // an interleaving of all that the cycle needs, and then the access
};

class RobustnessCheck {
 public:
  // Without `standingOf`, all events are the program's own. A blocked event never counts.
  [[nodiscard]] std::optional<Violation> findViolation(
      const Graph& graph, const std::function<Standing(const Event&)>& standingOf = {});

 private:
  ScCheck interleaving_;
};

}  // namespace heddle::analyses
