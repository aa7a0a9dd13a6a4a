// The memory orders in the source that a fix may change.
//
// An *order site* is one order argument as it is written. A `Site` is one atomic operation under
// one call stack. Through macros and wrappers, one order site may set the orders of many
// operations, and the search changes only order sites, so that whatever it checks can be written as
// a patch.
#pragma once

#include <deque>
#include <map>

#include "fixes/arguments.hpp"

namespace heddle::fixes {

using OrderSiteId = std::size_t;
// The new order of each order site that differs from the source.
using Changes = std::map<OrderSiteId, Order>;

struct OrderSite {
  report::OrderChange change;  // with `to` not yet set
  OrderArgument argument;
  bool isUsersOwn = true;

  [[nodiscard]] bool canBePatched() const { return change.obstacle.empty(); }
};

// The order sites that decide the orders of one operation.
struct Binding {
  OrderPair written;
  std::optional<OrderSiteId> order;
  std::optional<OrderSiteId> failure;
  bool derivesFailure = false;
  bool limitsFailure = false;  // C lets it be no stronger than the other order

  [[nodiscard]] OrderPair under(const Changes& changes) const;
};

class OrderSites {
 public:
  // `frames` begin with the one that calls the language's own atomics. A standard library's
  // operation gets no order site.
  [[nodiscard]] Binding bind(const Site& site, std::span<const report::Frame> frames);

  const OrderSite& operator[](OrderSiteId id) const { return sites_[id]; }
  // In the order of the source.
  [[nodiscard]] std::vector<OrderSiteId> usersOwn() const;
  [[nodiscard]] Order orderOf(OrderSiteId id, const Changes& changes) const;
  // The orders that the language allows there, from `least` to `most`, weakest first.
  [[nodiscard]] std::vector<Order> ordersBetween(OrderSiteId id, Order least, Order most) const;
  [[nodiscard]] Changes with(Changes changes, OrderSiteId id, Order order) const;
  // Whether the order site may also set the order of an operation that could not be traced to it.
  [[nodiscard]] bool mayReachFurther(OrderSiteId id) const;

  // Lists all the changes, with a patch of those that can be made automatically.
  [[nodiscard]] report::Fix describe(const Changes& changes) const;

 private:
  OrderSiteId add(OrderArgument argument, report::OrderChange change, Shape shape);

  CallFinder finder_;
  std::deque<OrderSite> sites_;
};

}  // namespace heddle::fixes
