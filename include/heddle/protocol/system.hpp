// The processes of a protocol, and its monitors.
#pragma once

#include "context.hpp"
#include "monitor.hpp"

namespace heddle::protocol {
namespace detail {

// Starts one process, again and again. Each run must be destroyed before the next starts.
using Starter = std::function<Process()>;

struct Member {
  std::function<Starter(Port&)> connect;
  std::string name;
  int firstSymmetric = -1;  // the first process of its symmetric group, if it has one
  bool isServer = false;
  bool mayStop = true;
};

// A System without its type.
struct Blueprint {
  // The most events that one process may make. One more is non-termination.
  std::uint32_t max_events = 10'000;
  std::vector<Member> members;
  std::vector<std::shared_ptr<const AnyMonitor>> monitors;
  std::unique_ptr<Messages> (*makeMessages)() = nullptr;
};

}  // namespace detail

// Sets the options of the processes that were just added.
class Added {
 public:
  Added(std::vector<detail::Member>& members, std::size_t first)
      : members_(&members), first_(first), end_(members.size()) {}

  // The number of the first.
  [[nodiscard]] int id() const { return static_cast<int>(first_); }

  // For reports. Symmetric processes get a number after it.
  Added named(const std::string& name) const {
    for (std::size_t index = first_; index < end_; index++) {
      (*members_)[index].name =
          end_ - first_ == 1 ? name : name + ' ' + std::to_string(index - first_ + 1);
    }
    return *this;
  }
  // It may wait for ever at any receive. Context::serve allows that at just one.
  Added server() const { return set(&detail::Member::isServer, true); }
  // Faults::crashes does not stop it. It crashes only at its own crash points.
  Added never_stops() const { return set(&detail::Member::mayStop, false); }

 private:
  Added set(bool detail::Member::* option, bool value) const {
    for (std::size_t index = first_; index < end_; index++) (*members_)[index].*option = value;
    return *this;
  }

  std::vector<detail::Member>* members_;
  std::size_t first_;
  std::size_t end_;
};

// Messages that compare equal must be alike in all that a process can see of them.
template <typename Message>
class System : private detail::Blueprint {
  static_assert(std::is_copy_constructible_v<Message> && detail::Comparable<Message>,
                "a message must be copyable, and have operator==");

 public:
  System() {
    makeMessages = []() -> std::unique_ptr<detail::Messages> {
      return std::make_unique<detail::MessagesOf<Message>>();
    };
  }

  using Blueprint::max_events;
  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }

  // `body` takes a Context<Message>& and returns a Process.
  template <typename Body>
  Added add(Body body) {
    members.push_back(memberFor(std::move(body)));
    return {members, members.size() - 1};
  }

  // Adds processes that only their history tells apart, so that executions which differ just in who
  // plays which part need not all be explored. They have no id(), and are reached only through an
  // Address.
  template <typename Body>
  Added add_symmetric(int count, Body body) {
    if (count < 0) throw std::invalid_argument("add_symmetric needs a count of 0 or more");
    detail::Member member = memberFor(std::move(body));
    member.firstSymmetric = size();
    members.insert(members.end(), static_cast<std::size_t>(count), member);
    return {members, static_cast<std::size_t>(member.firstSymmetric)};
  }

  // `property` says in words what should hold.
  template <typename State>
  Monitor<Message, State>& monitor(std::string property, State initial,
                                   detail::Site site = detail::Site::current()) {
    const auto added =
        std::make_shared<Monitor<Message, State>>(std::move(property), std::move(initial), site);
    monitors.push_back(added);
    return *added;
  }

  [[nodiscard]] const detail::Blueprint& blueprint() const { return *this; }

 private:
  // A coroutine refers to its closure and its context, so the starter keeps both.
  template <typename Body>
  static detail::Member memberFor(Body body) {
    static_assert(std::is_invocable_r_v<Process, Body&, Context<Message>&>,
                  "a process takes a Context<Message>& and returns a Process");
    detail::Member member;
    member.connect = [shared = std::make_shared<const Body>(std::move(body))](detail::Port& port) {
      if constexpr (std::is_invocable_v<const Body&, Context<Message>&>) {
        return detail::Starter(
            [shared, context = Context<Message>(port)]() mutable { return (*shared)(context); });
      } else {
        // A mutable closure starts each run as it was given.
        return detail::Starter(
            [shared, context = Context<Message>(port), own = std::optional<Body>()]() mutable {
              return own.emplace(*shared)(context);
            });
      }
    };
    return member;
  }
};

}  // namespace heddle::protocol
