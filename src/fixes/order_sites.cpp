#include "fixes/order_sites.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "report/library_files.hpp"

namespace heddle::fixes {
namespace {

bool isUsersOwn(const std::string& file) {
  return !report::isLibraryFile(file) && report::startOfFetchedCrate(file) == 0 &&
         file.find("/git/checkouts/") == std::string::npos;
}

std::optional<Order> lookUp(const Changes& changes, std::optional<OrderSiteId> id) {
  const auto found = id ? changes.find(*id) : changes.end();
  return found == changes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

OrderPair Binding::under(const Changes& changes) const {
  const std::optional<Order> changed = lookUp(changes, order);
  if (changed && derivesFailure) return {*changed, failureFor(*changed)};
  return {changed.value_or(written.order), lookUp(changes, failure).value_or(written.failure)};
}

Binding OrderSites::bind(const Site& site, std::span<const report::Frame> frames) {
  Binding binding{site.written};
  if (frames.empty() || frames.front().library) return binding;
  const report::SourcePosition& position = frames.front().position;
  OrderArguments arguments = findOrderArguments(site, frames, finder_);
  constexpr std::array kSubjects = {"load", "store", "update", "update", "fence"};
  binding.order = add(
      std::move(arguments.order),
      {position, kSubjects[static_cast<std::size_t>(site.shape)], site.written.order}, site.shape);
  binding.derivesFailure = arguments.derivesFailure;
  if (arguments.failure) {
    binding.failure = add(std::move(*arguments.failure),
                          {position, "failure order", site.written.failure}, Shape::Load);
    binding.limitsFailure =
        !position.file.ends_with(".rs") && site.written.failure <= site.written.order;
  }
  return binding;
}

OrderSiteId OrderSites::add(OrderArgument argument, report::OrderChange change, Shape shape) {
  change.obstacle = argument.obstacle;
  if (argument.token != nullptr) {
    change.position = argument.token->position();
  } else {
    argument.allowed = ordersFor(shape, change.position.file.ends_with(".rs"));
  }
  // A constant that depends on a type may give one place several orders.
  for (OrderSite& other : sites_) {
    if (argument.token != nullptr && other.argument.token != nullptr &&
        other.change.position == change.position && other.change.from != change.from) {
      change.obstacle = other.change.obstacle = "its order differs from call to call";
    }
  }
  const auto known = std::ranges::find_if(sites_, [&](const OrderSite& site) {
    return site.change.position == change.position && site.change.from == change.from &&
           (site.argument.token == nullptr) == (argument.token == nullptr) &&
           (argument.token != nullptr || site.change.subject == change.subject);
  });
  if (known == sites_.end()) {
    const bool isOwn = isUsersOwn(change.position.file);
    sites_.push_back({std::move(change), std::move(argument), isOwn});
    return sites_.size() - 1;
  }
  known->argument.allowed &= argument.allowed;
  known->argument.isIndirect |= argument.isIndirect;
  return known - sites_.begin();
}

std::vector<OrderSiteId> OrderSites::usersOwn() const {
  std::vector<OrderSiteId> ids;
  for (OrderSiteId id = 0; id < sites_.size(); id++) {
    if (sites_[id].isUsersOwn) ids.push_back(id);
  }
  std::ranges::sort(ids, {}, [&](OrderSiteId id) {
    const report::SourcePosition& position = sites_[id].change.position;
    return std::tuple(std::string_view(position.file), position.line, position.column, id);
  });
  return ids;
}

Order OrderSites::orderOf(OrderSiteId id, const Changes& changes) const {
  return lookUp(changes, id).value_or(sites_[id].change.from);
}

std::vector<Order> OrderSites::ordersBetween(OrderSiteId id, Order least, Order most) const {
  std::vector<Order> orders;
  for (const Order order :
       {Order::Relaxed, Order::Acquire, Order::Release, Order::AcqRel, Order::SeqCst}) {
    const bool isAllowed = sites_[id].argument.allowed[static_cast<std::size_t>(order)] ||
                           order == sites_[id].change.from;
    if (isAllowed && includes(order, least) && includes(most, order)) orders.push_back(order);
  }
  return orders;
}

Changes OrderSites::with(Changes changes, OrderSiteId id, Order order) const {
  changes[id] = order;
  if (order == sites_[id].change.from) changes.erase(id);
  return changes;
}

bool OrderSites::mayReachFurther(OrderSiteId id) const {
  const OrderSite& site = sites_[id];
  return site.canBePatched() && site.argument.isIndirect &&
         std::ranges::any_of(sites_, [&](const OrderSite& other) {
           return !other.canBePatched() && other.change.from == site.change.from &&
                  other.change.position.file.ends_with(".rs") == site.argument.token->file->isRust;
         });
}

report::Fix OrderSites::describe(const Changes& changes) const {
  report::Fix fix;
  std::vector<TextEdit> edits;
  for (const OrderSiteId id : usersOwn()) {
    const std::optional<Order> order = lookUp(changes, id);
    if (!order) continue;
    fix.changes.emplace_back(sites_[id].change).to = *order;
    if (!sites_[id].canBePatched()) continue;
    std::ranges::move(sites_[id].argument.editsFor(*order), std::back_inserter(edits));
  }
  addPatch(std::move(edits), fix);
  return fix;
}

}  // namespace heddle::fixes
