// A message-passing program as data, which both the library and the simulator can run.
#pragma once

#include <heddle/protocol.hpp>
#include <map>

namespace heddle::protocol::testing {

// Each process has one register, `last`, which starts at -1.
struct Op {
  enum class Kind : std::uint8_t {
    Send,
    Reply,  // to the sender of the latest message, if there was one
    Receive,
    Choose,
    CrashPoint,
    Forbid,  // asserts that `last` is not `value`
    If,      // `last` is `value`
  };

  Kind kind = Kind::Send;
  int value = 0;
  int to = 0;
  Delivery delivery = Delivery::asyn;
  bool isReliable = false;
  std::uint64_t accepted = ~std::uint64_t{0};  // a bit for each value
  bool mayTimeOut = false;
  bool serves = false;
  std::vector<Op> then;
  std::vector<Op> otherwise;
};

// A monitor whose verdict depends on the order of the sends, and on who made them.
struct Watch {
  std::uint64_t values = 0;
  int forbidden = 0;
  int forbiddenAtEnd = 0;

  [[nodiscard]] static int next(int state, int value, bool isSameSender) {
    return (3 * state + value + (isSameSender ? 4 : 1)) % 11;
  }
};

struct Actor {
  std::vector<Op> ops;
  bool isServer = false;
  bool mayStop = true;
};

struct Script {
  std::vector<Actor> actors;
  int symmetric = 0;  // this many of the last actors form one symmetric group
  bool usesSenders = false;
  Faults faults;
  std::optional<Watch> watch;
};

// `/` separates processes. `d!v` sends, with an optional `@model`; `?`, `??` and `?{1,2}` receive;
// `nd(k)` chooses; `if(v)[a][b]` tests the latest result.
[[nodiscard]] Script parseScript(std::string_view text, Delivery delivery);
[[nodiscard]] Delivery deliveryNamed(std::string_view name);
[[nodiscard]] std::string toText(const Script& script);
[[nodiscard]] System<int> toSystem(const Script& script);
[[nodiscard]] Script randomScript(std::uint64_t seed);

}  // namespace heddle::protocol::testing
