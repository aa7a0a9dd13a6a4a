// Random programs, small enough to simulate and dense enough to tell the models apart.
#include "explore/random.hpp"
#include "script.hpp"

namespace heddle::protocol::testing {
namespace {

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(Random(seed).next()) {}

  Script generate() {
    const bool hasFaults = oneIn(2);
    if (hasFaults) drawFaults();
    script_.symmetric = oneIn(4) ? 2 + below(hasFaults ? 1 : 2) : 0;
    script_.usesSenders = script_.symmetric != 0 || oneIn(4);
    named_ = script_.symmetric != 0 ? 1 + below(2) : 2 + below(3);
    if (!oneIn(4)) only_ = static_cast<Delivery>(std::min(below(5), 3));
    const int length = (hasFaults ? 9 : 14) / (named_ + script_.symmetric);

    for (int process = 0; process < named_; process++) {
      script_.actors.push_back(actor(length + (script_.symmetric != 0 ? 1 : 0)));
    }
    if (script_.symmetric != 0) {
      Actor member = actor(length - 1);
      member.ops.insert(member.ops.begin() + (oneIn(3) && !member.ops.empty() ? 1 : 0), send());
      script_.actors.insert(script_.actors.end(), script_.symmetric, member);
    }
    if (oneIn(3)) script_.watch = {1 + random_.below(7), 1 + below(14), below(14)};
    return script_;
  }

 private:
  int below(int limit) { return static_cast<int>(random_.below(limit)); }
  bool oneIn(int odds) { return below(odds) == 0; }

  void drawFaults() {
    Faults& faults = script_.faults;
    while (faults.losses + faults.duplications + faults.crashes == 0) {
      for (unsigned* budget : {&faults.losses, &faults.duplications, &faults.crashes}) {
        *budget = oneIn(2) ? 0 : oneIn(4) ? 2 : 1;
      }
    }
    if (faults.losses + faults.duplications + faults.crashes > 2 || oneIn(4)) {
      faults.total = 1 + below(2);
    }
  }

  Actor actor(int length) {
    // Processes that mostly send, and others that mostly receive, make the races.
    sendShare_ = 2 + 3 * below(3);
    return {ops(std::max(1, length - below(2)), 0), oneIn(5), !oneIn(4)};
  }

  std::vector<Op> ops(int length, int depth) {
    std::vector<Op> list;
    while (std::ssize(list) < length) {
      const int kind = below(16);
      const bool hasResult = !list.empty() && list.back().kind != Op::Kind::Send &&
                             list.back().kind != Op::Kind::Reply;
      if (kind == 0) {
        list.push_back({.kind = Op::Kind::Choose, .value = 2 + below(2)});
      } else if (kind == 1 && script_.faults.crashes != 0) {
        list.push_back({.kind = Op::Kind::CrashPoint});
      } else if (kind == 2 && hasResult) {
        list.push_back({.kind = Op::Kind::Forbid, .value = below(4) - 1});
      } else if (kind < 6 && hasResult && depth < 2) {
        list.push_back({.kind = Op::Kind::If,
                        .value = below(4) - 1,
                        .then = ops(below(3), depth + 1),
                        .otherwise = ops(below(2), depth + 1)});
      } else if (below(10) < sendShare_) {
        list.push_back(send());
        if (script_.usesSenders && hasResult && !oneIn(3)) list.back().kind = Op::Kind::Reply;
      } else {
        list.push_back(receive());
      }
    }
    return list;
  }

  Op send() {
    return {.value = below(3),
            .to = below(oneIn(2) ? std::min(2, named_) : named_),
            .delivery = only_.value_or(static_cast<Delivery>(below(4))),
            .isReliable = oneIn(5)};
  }

  Op receive() {
    Op op{.kind = Op::Kind::Receive, .mayTimeOut = below(5) < 2};
    if (oneIn(3)) op.accepted = 1 + below(6);
    op.serves = !op.mayTimeOut && script_.usesSenders && oneIn(4);
    return op;
  }

  Random random_;
  Script script_;
  int named_ = 0;  // the processes that have numbers
  int sendShare_ = 0;
  std::optional<Delivery> only_;
};

}  // namespace

Script randomScript(std::uint64_t seed) { return Generator(seed).generate(); }

}  // namespace heddle::protocol::testing
