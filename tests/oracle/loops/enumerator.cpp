#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "program.hpp"

namespace heddle::oracle::loops {
namespace {

struct Thread {
  std::size_t position = 0;
  std::array<int, kRegisters> registers{};
  auto operator<=>(const Thread&) const = default;
};

struct State {
  std::array<Thread, 3> threads{};
  std::array<int, kPlaces> memory{};
  auto operator<=>(const State&) const = default;
};

bool holds(Test test, int value, int constant) {
  switch (test) {
    case Test::Equal:
      return value == constant;
    case Test::Differs:
      return value != constant;
    case Test::Below:
      return value < constant;
    case Test::AtLeast:
      return value >= constant;
    case Test::Indivisible:
      return value % constant != 0;
    case Test::Always:
      break;
  }
  return true;
}

// Makes the thread's next step, with this side of a coin. Returns false if it is blocked.
bool step(const Code& code, Thread& thread, std::array<int, kPlaces>& memory, int coin) {
  const Instruction& instruction = code.at(thread.position++);
  int& value = thread.registers[kValue];
  int& result = thread.registers[kResult];
  int& which = thread.registers.at(instruction.which);
  int& place = memory.at(instruction.place);
  const int constant = instruction.constant;
  switch (instruction.op) {
    case Op::Load:
      value = place;
      break;
    case Op::Store:
      place = constant;
      break;
    case Op::Add:
      value = place;
      [[fallthrough]];
    case Op::BlindAdd:
      place += constant;
      break;
    case Op::Exchange:
      value = std::exchange(place, constant);
      break;
    case Op::WeakExchange:
      value = place == 0 ? coin : 0;
      if (value != 0) place = constant;
      break;
    case Op::Lock:
      return std::exchange(memory[kMutex], 1) == 0;
    case Op::TryLock:
      value = 1 - std::exchange(memory[kMutex], 1);
      break;
    case Op::Unlock:
      memory[kMutex] = 0;
      break;
    case Op::Choose:
      value = coin;
      break;
    case Op::Set:
      which = constant;
      break;
    case Op::Flip:
      which ^= 1;
      break;
    case Op::Step:
      if (++which == kLargeCount + kCountPeriod) which = kLargeCount;
      break;
    case Op::Record:
      result = (result * 4 + (value & 3)) & 255;
      break;
    case Op::Mark:
      result |= constant;
      break;
    case Op::Yield:
    case Op::Label:
      break;
    case Op::Jump:
      if (!holds(instruction.test, which, constant)) break;
      thread.position =
          std::ranges::find_if(code,
                               [&](const Instruction& each) {
                                 return each.op == Op::Label && each.label == instruction.label;
                               }) -
          code.begin();
  }
  return true;
}

// Whether each state can reach one of `ends`.
bool allLeadTo(std::vector<std::size_t> ends,
               const std::vector<std::vector<std::size_t>>& sources) {
  std::vector<bool> isReached(sources.size());
  while (!ends.empty()) {
    const std::size_t state = ends.back();
    ends.pop_back();
    if (isReached[state]) continue;
    isReached[state] = true;
    ends.insert(ends.end(), sources[state].begin(), sources[state].end());
  }
  return std::ranges::all_of(isReached, std::identity());
}

}  // namespace

std::optional<Behaviour> enumerate(const Program& program) {
  constexpr std::size_t kMostStates = 20'000;
  std::vector<State> states(1);
  std::map<State, std::size_t> numbers{{{}, 0}};
  std::vector<std::vector<std::size_t>> sources(1);
  std::vector<std::size_t> ends;
  std::set<Outcome> outcomes;
  for (std::size_t number = 0; number < states.size(); number++) {
    if (number > kMostStates) return std::nullopt;
    bool hasEnded = true;
    Outcome outcome = 0;
    for (std::size_t index = 0; index < program.size(); index++) {
      const Thread thread = states[number].threads.at(index);
      outcome |= thread.registers[kResult] << (8 * index);
      if (thread.position == program[index].size()) continue;
      hasEnded = false;
      const Op op = program[index][thread.position].op;
      for (int coin = 0; coin < (op == Op::Choose || op == Op::WeakExchange ? 2 : 1); coin++) {
        State next = states[number];
        if (!step(program[index], next.threads.at(index), next.memory, coin)) continue;
        const auto [entry, isNew] = numbers.try_emplace(next, states.size());
        if (isNew) {
          states.push_back(next);
          sources.emplace_back();
        }
        sources[entry->second].push_back(number);
      }
    }
    if (!hasEnded) continue;
    ends.push_back(number);
    outcomes.insert(outcome);
  }
  return Behaviour{{outcomes.begin(), outcomes.end()}, !allLeadTo(ends, sources)};
}

}  // namespace heddle::oracle::loops
