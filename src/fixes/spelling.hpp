// How the three languages name atomic operations and memory orders.
#pragma once

#include <bitset>
#include <optional>
#include <string>

#include "fixes/calls.hpp"
#include "fixes/candidate_file.hpp"

namespace heddle::fixes {

// Indexed by Order.
using OrderSet = std::bitset<static_cast<std::size_t>(Order::SeqCst) + 1>;

// Whether `strong` gives all that `weak` does.
[[nodiscard]] constexpr bool includes(Order strong, Order weak) {
  return (acquires(strong) || !acquires(weak)) && (releases(strong) || !releases(weak)) &&
         (strong == Order::SeqCst || weak != Order::SeqCst);
}

// What C++ gives a compare-exchange that has only one order.
[[nodiscard]] constexpr Order failureFor(Order order) {
  return order == Order::AcqRel ? Order::Acquire : order == Order::Release ? Order::Relaxed : order;
}

[[nodiscard]] OrderSet ordersFor(Shape shape, bool isRust);

// A call to the language's own atomics.
struct AtomicCall {
  const Call* call = nullptr;
  Shape shape = Shape::Load;
  bool retries = false;             // Rust's fetch_update, whose first load has its failure order
  const Tokens* order = nullptr;    // null for the default, seq_cst
  const Tokens* failure = nullptr;  // null if it follows from the other
};
[[nodiscard]] std::optional<AtomicCall> asAtomicCall(const Call& call);

// Names joined by `::`, and written so in one place.
[[nodiscard]] bool isPath(const Tokens& tokens);
// The order, if the argument is one of the standard names for it.
[[nodiscard]] std::optional<Order> literalOrderOf(const Tokens& argument);

// To stand for the last token of such an argument, in its style.
[[nodiscard]] std::string respell(const Token& literal, bool isQualified, Order order);
// For an argument of this call that had no standard name, or was left out.
[[nodiscard]] std::string spellInFull(const Token& callee, bool isMember, Order order);

}  // namespace heddle::fixes
