#include "runtime/memory/unshared.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/core/state.hpp"
#include "runtime/memory/races.hpp"

namespace heddle::runtime {
namespace {

struct Copy {
  Value value;
  Address address;
};
const PerThread<RunList<Copy>> copies;

void mark(Address word, Cell::Flag flag) {
  if (!isChecked(word)) return;
  Cell& cell = cellOf(word);
  if (cell.live == 0) {
    reportBadAddress({.address = word, .size = 1, .writes = true, .atomic = true}, word,
                     maskOf(word, 1));
  }
  shadow->touch(cell);
  cell.flags |= flag;
}

Value& copyOf(Address address, std::uint64_t size) {
  RunList<Copy>& own = *copies;
  Copy* const found = std::ranges::find(own, address, &Copy::address);
  if (found != own.end()) return found->value;
  Value& value = own.push({0, address}).value;
  std::memcpy(&value, pointerTo(address), size);
  return value;
}

}  // namespace

void makeImmortal(Address count) { mark(count, Cell::kImmortal); }
void makePrivate(Address word) { mark(word, Cell::kPrivate); }

AtomicResult accessUnshared(Address address, const Action& action) {
  if ((cellOf(address).flags & Cell::kImmortal) != 0) return {.old = 2, .wrote = true};
  Value& value = copyOf(address, action.size);
  const AtomicResult result{.old = value,
                            .wrote = action.kind == Kind::Store || action.writesOver(value)};
  if (result.wrote) {
    value = action.kind == Kind::Store
                ? action.operand
                : applyUpdate(action.update, value, action.operand, action.size);
    addToLog(LogEntry::What::Unobservable);
  }
  return result;
}

}  // namespace heddle::runtime
