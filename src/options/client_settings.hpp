// The clients that `heddle lin` generates for an adapter, and how it judges them.
#pragma once

#include <cstdint>
#include <string>

namespace heddle {

struct ClientSettings {
  std::uint32_t threads = 2;
  std::uint32_t calls = 2;    // of each thread
  std::uint32_t prefill = 2;  // the most ids that the structure starts with
  std::uint32_t rounds = 0;   // only for the report: SearchOptions::maxPreemptions does the work
  std::string spec;           // stack, queue, set, bag or nothing
  bool allIds = false;
  bool contentsOnly = false;
  bool insertMayFail = false;
  bool deleteMayFail = false;
  bool isGeneratorStyle = false;  // `delete` may return only whether it succeeded
  std::string emitFolder;
  std::string emitArguments;  // what an emitted client needs to be built, one a line
};

}  // namespace heddle
