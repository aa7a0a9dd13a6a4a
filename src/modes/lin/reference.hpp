// What a client's calls give when they are made one at a time.
//
// Each such run starts from the memory that the search's own runs start from. So the structure
// needs no way to be copied or reset, and may keep its state in globals.
#pragma once

#include <map>

#include "explore/search.hpp"
#include "explore/subtree.hpp"
#include "modes/lin/client_run.hpp"

namespace heddle::runtime::lin {

using analyses::Sequence;

// The reference cannot be had. With Halt, runOutcome() says why.
struct Interruption {
  RunEnd end;
};

class Reference {
 public:
  // How the program comes to the check: the events before it, and where it chooses a client.
  struct Approach {
    Subtree events;
    std::optional<std::pair<ThreadId, Step>> place;
  };

  struct Run {
    Observation observation;
    std::string trouble;  // why it did not end: "waits for ever"
  };

  // `program` makes runs and does not judge them. Its state is that of the last one afterwards.
  Reference(Program& program, const Approach& approach, const Client& client)
      : program_(program), approach_(approach), client_(client) {}

  [[nodiscard]] const Client& client() const { return client_; }

  // Sequences begin with all the client's set-up. These throw Interruption.
  [[nodiscard]] const Run& runOf(const Sequence& sequence);
  // A run that begins so. It goes on with `rest` if it is new and that works, which spares runs.
  [[nodiscard]] const Run& runFrom(const Sequence& beginning, const Sequence& rest);

 private:
  [[nodiscard]] Run rehearse(const Sequence& sequence);

  Program& program_;
  const Approach& approach_;
  const Client& client_;
  std::map<Sequence, Run> runs_;
};

}  // namespace heddle::runtime::lin
