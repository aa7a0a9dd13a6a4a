#include "diagnostics/owners.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "diagnostics/function_names.hpp"

namespace heddle::runtime {
namespace {

using Names = std::span<const char* const>;

constexpr std::array kWrappers = {
    "/bits/atomic_base.h",      "/bits/atomic_wait.h",      "/atomic",
    "/core/src/sync/atomic.rs", "/loom/src/sync/atomic.rs", "/stdatomic.h"};
// Only these parts of libstdc++ own atomics. Its algorithms may work on the program's.
constexpr std::array kTrustedHeaders = {
    "/atomicity.h", "/shared_ptr_base.h", "/shared_ptr.h", "/atomic_futex.h", "/semaphore_base.h",
    "/semaphore",   "/barrier",           "/future",       "/latch",          "/mutex",
    "/stop_token",  "/condition_variable"};
constexpr std::array kRustQueries = {"get",          "get_mut",     "is_completed",
                                     "is_finished",  "is_poisoned", "make_mut",
                                     "strong_count", "try_unwrap",  "weak_count"};
constexpr std::array kCxxQueries = {"expired",  "stop_requested",  "stop_possible",     "unique",
                                    "try_wait", "try_acquire_for", "try_acquire_until", "use_count",
                                    "wait_for", "wait_until",      "try_acquire"};
// The answers of these functions depend both on what they read and on whether their own write wins.
constexpr std::array kRustContests = {"upgrade"};
constexpr std::array kCxxContests = {"lock", "request_stop", "shared_ptr", "stop_callback"};
constexpr std::array kChannelWaits = {"recv", "send", "drop", "clone"};

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

bool isIn(const report::Frame& frame, Names files) {
  return frame.library && std::ranges::any_of(files, [&](const char* name) {
           return frame.position.file.ends_with(name);
         });
}

bool isRustLibrary(const report::Frame& frame) {
  const std::string& file = frame.position.file;
  return frame.library && (has(file, "library/std/") || has(file, "library/alloc/"));
}

bool isTrusted(const report::Frame& frame) {
  return isRustLibrary(frame) || isIn(frame, kTrustedHeaders) ||
         (frame.library &&
          (has(frame.function, "exception_ptr") || frame.function.starts_with("__cxa_")));
}

bool isNamed(const report::Frame& frame, Names names) {
  return std::ranges::count(names, unqualified(frame.function)) != 0;
}

bool wrapsAtomics(const report::Frame& frame) { return isIn(frame, kWrappers); }

}  // namespace

std::vector<report::Frame> findCallers(Symbolizer& symbolizer, const CallStack& stack) {
  constexpr std::size_t kEnough = 8;
  std::vector<report::Frame> callers;
  for (const Address address : stack) {
    for (report::Frame& frame : symbolizer.framesOf({address})) {
      if (!callers.empty() || !wrapsAtomics(frame)) callers.push_back(std::move(frame));
    }
    if (!callers.empty() && (callers.back().library || callers.size() >= kEnough)) break;
  }
  return callers;
}

Owner findOwner(const std::vector<report::Frame>& frames) {
  const auto inner = std::ranges::find_if_not(frames, wrapsAtomics);
  if (inner == frames.end()) return Owner::Program;
  if (isIn(*inner, std::array{"/shared_ptr_atomic.h"})) return Owner::SpinLock;
  if (!isTrusted(*inner)) return Owner::Program;

  const report::Frame* called = &*inner;
  for (auto frame = inner; frame != frames.end() && frame->library; ++frame) {
    if (isTrusted(*frame)) called = &*frame;
  }
  if (!isRustLibrary(*called)) {
    const bool isPlainCount = inner->position.file.ends_with("/atomicity.h");
    if (isNamed(*called, kCxxContests) && !isPlainCount) return Owner::Program;
    return isNamed(*called, kCxxQueries) ? Owner::Query : Owner::Library;
  }
  if (has(inner->position.file, "/sync/mpmc/"))
    return isNamed(*called, kChannelWaits) ? Owner::Library : Owner::ChannelQuery;
  if (isNamed(*called, kRustContests)) return Owner::Program;
  return isNamed(*called, kRustQueries) ? Owner::Query : Owner::Library;
}

}  // namespace heddle::runtime
