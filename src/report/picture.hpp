// A whole execution with its edges, for a page. A trace is the part of it that fits a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/result.hpp"

namespace heddle::report {

struct Picture {
  struct Step {
    std::uint32_t thread = 0;
    std::string text;
    SourcePosition position;
    std::uint32_t traceLine = 0;  // from 1; 0 if the trace leaves it out
    std::string library;          // the library function that the user's code called, if any
    bool isBookkeeping = false;   // a library at work on its threads, panics or output
  };

  struct Edge {
    enum class Kind : std::uint8_t {
      ReadsFrom,
      Synchronises,  // it adds to happens-before
      Thread,        // a spawn or a join
      Plain,         // from the latest write before a plain read
      Misses,        // from a store to a later load that sees an older one
    };

    Kind kind = Kind::ReadsFrom;
    std::uint32_t from = 0;  // both are indices of steps
    std::uint32_t to = 0;
  };

  // What a name such as `block3` stands for.
  struct Name {
    std::string name;
    std::string meaning;
  };

  std::vector<Trace::Thread> threads;
  std::vector<Step> steps;
  std::vector<Edge> edges;
  std::vector<Name> names;
  std::uint64_t omitted = 0;  // early steps of an execution that is too long even for a page
};

}  // namespace heddle::report
