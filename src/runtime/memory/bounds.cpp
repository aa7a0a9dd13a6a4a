// The hooks of compile/passes/bounds.hpp.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "report/text.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/red_zones.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/plain.hpp"

namespace heddle::runtime {
namespace {

struct Extent {
  Address begin = 0;
  std::uint64_t size = 0;

  // A pointer just past the end belongs to the object too.
  [[nodiscard]] bool owns(Address pointer) const { return pointer - begin <= size; }
};

// A global without a red zone may be part of an array that the linker puts together.
std::vector<Extent> sortedGlobals() {
  std::vector<Extent> extents;
  for (const abi::Global& global : globals()) {
    if (global.paddedSize != global.size)
      extents.push_back({addressOf(global.address), global.size});
  }
  std::ranges::sort(extents, {}, &Extent::begin);
  return extents;
}

const CheckState<std::vector<Extent>> paddedGlobals;

std::optional<Extent> objectOf(Address pointer) {
  Extent extent;
  if (const Block* block = blockNear(pointer)) {
    extent = {block->begin, block->size};
  } else {
    if (paddedGlobals->empty()) *paddedGlobals = sortedGlobals();
    const auto after = std::ranges::upper_bound(*paddedGlobals, pointer, {}, &Extent::begin);
    if (after == paddedGlobals->begin()) return std::nullopt;
    extent = after[-1];
  }
  return extent.owns(pointer) ? std::optional(extent) : std::nullopt;
}

void reportIndex(std::string message, Extent array) {
  if (isAllowed(Allowance::ArrayIndex)) return;
  Fault fault{.verdict = Verdict::OutOfBounds, .message = std::move(message), .point = here()};
  fault.point.address = array.begin;
  fault.point.size = array.size;
  fail(std::move(fault));
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_bad_subscript(const void* array, std::uint64_t size, std::int64_t index,
                            std::uint64_t count) {
  // An element just past a whole object lies in its red zone, and that report says more.
  const std::optional<Extent> object = objectOf(addressOf(array));
  if (std::cmp_equal(index, count) && size / count <= abi::kSmallestRedZone && object &&
      object->begin + object->size == addressOf(array) + size) {
    return;
  }
  reportIndex(fmt::format("index {} is out of bounds for an array of {}", index,
                          report::counted(count, "element")),
              {addressOf(array), size});
}

// The same for a pointer that has come `offset` bytes from the array's start.
void __heddle_bad_offset(const void* array, std::uint64_t size, std::int64_t offset,
                         std::int64_t stride) {
  __heddle_bad_subscript(array, size, offset / stride, size / stride);
}

// Just before a call that reads a whole string, from a field with `room` bytes left.
void __heddle_read_text_field(const char* text, std::uint64_t room) {
  // The call itself reports the end of the object.
  if (accessibleBytes(text, room + 1) <= room || std::memchr(text, 0, room) != nullptr) return;
  useBytes(text, room);
  reportIndex("a string is read past the end of an array in a struct", {addressOf(text), room});
}

void __heddle_broken_requirement(const char* message) { reportIndex(message, {}); }

// Just before an access to `target`, which was computed from `base` and is far from it.
void __heddle_leap(const void* base, const void* target) {
  const std::optional<Extent> object = objectOf(addressOf(base));
  const Address address = addressOf(target);
  // The access itself reports an address at the very end, with more to say about it.
  if (!object || object->owns(address)) return;
  const bool isBefore = address < object->begin;
  const Address distance =
      isBefore ? object->begin - address : address - object->begin - object->size;
  reportIndex(
      fmt::format("an access lies {} {} of {} object", report::counted(distance, "byte"),
                  isBefore ? "before the start" : "past the end", report::sized(object->size)),
      *object);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
