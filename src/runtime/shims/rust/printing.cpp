#include "runtime/shims/rust/printing.hpp"

#include <utility>

#include "runtime/core/shared_state.hpp"
#include "runtime/memory/blocks.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/rust/test.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint8_t kStdout = 0;
constexpr std::uint8_t kStderr = 1;
constexpr std::uint8_t kCapture = 2;  // the buffer in which the test library collects both
constexpr std::uint8_t kStreams = 3;

const Refinement<std::uint8_t> contended(
    "contended-streams");  // a bit for each stream whose prints take the lock

// What one thread has done with one stream. Times are in its own steps.
struct Use {
  std::optional<Step> lastPrint;
  std::optional<Step> lastHold;
  std::uint32_t depth = 0;  // of the prints that are under way
  Step beganAt = 0;         // the outermost of them
  bool wasAlone = false;    // then, the others' prints all happened before
  Address mutex = 0;        // the stream's, while this thread has locked it
};
const PerThread<std::array<Use, kStreams>> uses;
const PerThread<bool>
    wantsStream;  // it has asked for a stream's lock, which may be its own already

bool isContended(std::uint8_t stream) { return (*contended >> stream & 1) != 0; }

[[noreturn]] void contend(std::uint8_t stream) {
  *contended |= 1 << stream;
  restartSearch();
}

// Restarts if another thread may hold the lock now. Returns whether none may be printing either.
// It looks at threads that are not ordered with this one, which only a restart may depend on.
bool checkOthers(std::uint8_t stream) {
  if (!machine.concurrent) return true;
  bool isAlone = true;
  for (const auto& thread : machine.threads) {
    if (thread->id == machine.id || !uses.isUsedBy(thread->id) || !machine.exists(*thread))
      continue;
    const Use& other = uses.of(thread->id)[stream];
    const auto isPast = [&](std::optional<Step> time) {
      return !time || machine.isOrdered(thread->id, *time);
    };
    if (other.depth != 0 || other.mutex != 0 || !isPast(other.lastHold)) contend(stream);
    isAlone = isAlone && isPast(other.lastPrint);
  }
  return isAlone;
}

std::optional<std::uint8_t> streamOf(Address mutex) {
  const std::optional<Region> region = regionAt(mutex);
  if (!region || region->variable == nullptr) return std::nullopt;
  const std::string_view name = region->variable->name;
  if (!name.starts_with("std::io::stdio::")) return std::nullopt;
  return name.ends_with("STDOUT") ? kStdout : kStderr;
}

}  // namespace

void noteMutexWanted(Address word) {
  if (!wantsStream.isUsedBy(machine.id) || !std::exchange(*wantsStream, false)) return;
  const std::optional<std::uint8_t> stream = streamOf(word);
  if (!stream || isContended(*stream)) return;
  if (!checkOthers(*stream)) contend(*stream);
  (*uses)[*stream].mutex = word;
}

void noteMutexReleased(Address word) {
  if (!uses.isUsedBy(machine.id)) return;
  for (Use& use : *uses) {
    if (use.mutex != word) continue;
    use.mutex = 0;
    use.lastHold = machine.step;
  }
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// compile/passes/rust_printing.cpp and compile/support/rust_library.rs make the calls to these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_stream_is_locked() { *wantsStream = true; }

// Returns the stream that takes the text. A print inside a captured one goes to the real stream.
std::uint8_t __heddle_print_begins(std::uint8_t stream) {
  if (capturesOutput() && (*uses)[kCapture].depth == 0) stream = kCapture;
  Use& own = (*uses)[stream];
  if (own.depth == 0 && !isContended(stream)) {
    own.wasAlone = checkOthers(stream);
    own.beganAt = machine.step;
  }
  own.depth++;
  return stream;
}

bool __heddle_print_needs_lock(std::uint8_t stream) { return isContended(stream); }

void __heddle_print_ends(std::uint8_t stream) {
  Use& own = (*uses)[stream];
  if (--own.depth != 0 || isContended(stream)) return;
  own.lastPrint = machine.step;
  if (machine.step == own.beganAt) return;
  if (!own.wasAlone) contend(stream);
  own.lastHold = machine.step;
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
