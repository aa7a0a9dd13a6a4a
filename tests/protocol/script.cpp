#include "script.hpp"

#include <fmt/format.h>

#include <charconv>

namespace heddle::protocol::testing {
namespace {

class Parser {
 public:
  Parser(std::string_view text, Delivery delivery) : text_(text), delivery_(delivery) {}

  Script parse() {
    Script script;
    do script.actors.push_back({ops()});
    while (eat("/"));
    if (!text_.empty()) throw std::invalid_argument(fmt::format("cannot parse `{}`", text_));
    return script;
  }

 private:
  bool eat(std::string_view word) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    if (!text_.starts_with(word)) return false;
    text_.remove_prefix(word.size());
    return true;
  }

  // It also skips the mark that follows.
  int number(std::string_view mark = "") {
    int value = 0;
    const auto [end, error] = std::from_chars(text_.begin(), text_.end(), value);
    text_ = {end, text_.end()};
    if (error != std::errc{} || !eat(mark)) {
      throw std::invalid_argument(fmt::format("cannot parse `{}`", text_));
    }
    return value;
  }

  std::vector<Op> ops() {
    std::vector<Op> list;
    while (eat("") && !text_.empty() && text_[0] != '/' && !eat("]")) list.push_back(op());
    return list;
  }

  Op op() {
    if (eat("nd(")) return {.kind = Op::Kind::Choose, .value = number(")")};
    if (eat("if(")) {
      Op test{.kind = Op::Kind::If, .value = number(")["), .then = ops()};
      if (eat("[")) test.otherwise = ops();
      return test;
    }
    if (text_[0] == '?') {
      Op receive{.kind = Op::Kind::Receive, .mayTimeOut = eat("??")};
      if (!receive.mayTimeOut) eat("?");
      if (!eat("{")) return receive;
      for (receive.accepted = 0; !eat("}"); eat(",")) receive.accepted |= 1ULL << number();
      return receive;
    }
    Op send{.to = number("!"), .delivery = delivery_};
    send.value = number();
    for (const char* name : {"asyn", "p2p", "cd", "mbox"}) {
      if (eat(fmt::format("@{}", name))) send.delivery = deliveryNamed(name);
    }
    return send;
  }

  std::string_view text_;
  Delivery delivery_;
};

std::string toText(const std::vector<Op>& ops) {
  std::string text;
  for (const Op& op : ops) {
    const std::string sent =
        fmt::format("!{}@{}{}", op.value, to_string(op.delivery), op.isReliable ? "+" : "");
    const std::array forms = {
        fmt::format("{}{}", op.to, sent),
        "sender" + sent,
        fmt::format("{}{:03b}",
                    op.mayTimeOut ? "??"
                    : op.serves   ? "serve"
                                  : "?",
                    op.accepted % 8),
        fmt::format("nd({})", op.value),
        std::string("crash"),
        fmt::format("forbid({})", op.value),
        fmt::format("if({})[{}][{}]", op.value, toText(op.then), toText(op.otherwise))};
    text += (text.empty() ? "" : " ") + forms.at(static_cast<std::size_t>(op.kind));
  }
  return text;
}

struct Registers {
  int last = -1;
  std::optional<Address> sender;
  // Each predicate refers to this, so one that is called late gives wrong answers.
  std::uint64_t accepted = 0;
};

Task<> receive(Context<int>& c, const Op& op, bool usesSenders, Registers& registers) {
  registers.accepted = op.accepted;
  const auto accepts = [&](int value) { return (registers.accepted >> value & 1) != 0; };
  std::optional<Envelope<int>> envelope;
  if (op.serves) {
    envelope = co_await c.serve(accepts);
  } else if (usesSenders && op.mayTimeOut) {
    envelope = co_await c.recv_from_timeout(accepts);
  } else if (usesSenders) {
    envelope = co_await c.recv_from(accepts);
  } else if (op.mayTimeOut) {
    const std::optional<int> message = co_await c.recv_timeout(accepts);
    registers.last = message.value_or(-1);
    co_return;
  } else {
    registers.last = co_await c.recv(accepts);
    co_return;
  }
  registers.last = envelope ? envelope->message : -1;
  if (envelope) registers.sender = envelope->sender;
}

Task<> perform(Context<int>& c, const std::vector<Op>& ops, bool usesSenders,
               Registers& registers) {
  for (const Op& op : ops) {
    const auto send = [&](auto to) {
      op.isReliable ? c.send_reliably(to, op.value, op.delivery)
                    : c.send(to, op.value, op.delivery);
    };
    if (op.kind == Op::Kind::Send) send(op.to);
    if (op.kind == Op::Kind::Reply && registers.sender) send(*registers.sender);
    if (op.kind == Op::Kind::Receive) co_await receive(c, op, usesSenders, registers);
    if (op.kind == Op::Kind::Choose) registers.last = co_await c.choose(op.value);
    if (op.kind == Op::Kind::CrashPoint) registers.last = co_await c.crash_point();
    if (op.kind == Op::Kind::Forbid) c.assert_that(registers.last != op.value);
    if (op.kind == Op::Kind::If) {
      const std::vector<Op>& branch = registers.last == op.value ? op.then : op.otherwise;
      co_await perform(c, branch, usesSenders, registers);
    }
  }
}

}  // namespace

Delivery deliveryNamed(std::string_view name) {
  for (const Delivery delivery : {Delivery::asyn, Delivery::p2p, Delivery::cd, Delivery::mbox}) {
    if (name == to_string(delivery)) return delivery;
  }
  throw std::invalid_argument(fmt::format("`{}` is no delivery model", name));
}

Script parseScript(std::string_view text, Delivery delivery) {
  return Parser(text, delivery).parse();
}

std::string toText(const Script& script) {
  std::string text;
  for (const Actor& actor : script.actors) {
    text += fmt::format("{}{}{}\n", actor.isServer ? "server: " : "",
                        actor.mayStop ? "" : "never stops: ", toText(actor.ops));
  }
  const Faults& faults = script.faults;
  return text + fmt::format("{} symmetric; faults {} {} {} of {}; {} monitor\n", script.symmetric,
                            faults.losses, faults.duplications, faults.crashes, faults.total,
                            script.watch ? "a" : "no");
}

System<int> toSystem(const Script& script) {
  System<int> system;
  while (system.size() < std::ssize(script.actors)) {
    const Actor& actor = script.actors[system.size()];
    const auto body = [&actor, &script](Context<int>& c) -> Process {
      Registers registers;
      co_await perform(c, actor.ops, script.usesSenders, registers);
    };
    const bool isSymmetric = system.size() + script.symmetric == std::ssize(script.actors);
    const Added added =
        isSymmetric ? system.add_symmetric(script.symmetric, body) : system.add(body);
    if (actor.isServer) added.server();
    if (!actor.mayStop) added.never_stops();
  }
  if (!script.watch) return system;
  const Watch watch = *script.watch;
  system.monitor("the watch", std::pair(0, Address()))
      .watches([watch](int value) { return (watch.values >> value & 1) != 0; })
      .on_send([watch](auto& state, const Sent<int>& sent) {
        state = {Watch::next(state.first, sent.message, state.second == sent.from), sent.from};
        return state.first != watch.forbidden;
      })
      .at_end([watch](const auto& state) { return state.first != watch.forbiddenAtEnd; });
  return system;
}

}  // namespace heddle::protocol::testing
