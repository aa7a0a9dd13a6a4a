// A order site is one memory order in the source. It may set the orders of many sites.
#pragma once

#include <deque>
#include <map>

#include "fixes/arguments.hpp"

namespace heddle::fixes {

using SiteId = std::size_t;
// Only the order sites that differ from the source.
using Changes = std::map<SiteId, Order>;

struct OrderSite {
  report::OrderChange change;  // but for its `to`
  OrderArgument argument;
  bool isUsersOwn = true;

  [[nodiscard]] bool canBePatched() const { return change.obstacle.empty(); }
};

// The order sites of one site.
struct Binding {
  OrderPair written;
  std::optional<SiteId> order;
  std::optional<SiteId> failure;
  bool derivesFailure = false;
  bool limitsFailure = false;  // C lets it be no stronger than the other order

  [[nodiscard]] OrderPair under(const Changes& changes) const;
};

class OrderSites {
 public:
  // `frames` begin with the one that calls the language's own atomics. A standard library's
  // operation gets no order site.
  [[nodiscard]] Binding bind(const Site& site, std::span<const report::Frame> frames);

  const OrderSite& operator[](SiteId id) const { return sites_[id]; }
  // In the order of the source.
  [[nodiscard]] std::vector<SiteId> usersOwn() const;
  [[nodiscard]] Order orderOf(SiteId id, const Changes& changes) const;
  // All that it may be, from `least` to `most`, weakest first.
  [[nodiscard]] std::vector<Order> ordersBetween(SiteId id, Order least, Order most) const;
  [[nodiscard]] Changes with(Changes changes, SiteId id, Order order) const;
  // Whether the order site may also set the order of an operation that could not be traced to it.
  [[nodiscard]] bool mayReachFurther(SiteId id) const;

  // Lists the changes. The patch has those that it can have.
  [[nodiscard]] report::Fix describe(const Changes& changes) const;

 private:
  SiteId add(OrderArgument argument, report::OrderChange change, Shape shape);

  CallFinder finder_;
  std::deque<OrderSite> sites_;
};

}  // namespace heddle::fixes
