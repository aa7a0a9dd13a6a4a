#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "program.hpp"

namespace heddle::oracle::loops {
namespace {

constexpr std::array kRegisterNames{"value", "side", "count", "result"};
constexpr std::array kPlaceNames{"flag", "x", "y", "permits", "spinLock", "data", "item", "mutex"};

std::string conditionOf(const Instruction& jump) {
  constexpr std::array kOperators{"", "==", "!=", "<", ">=", "%"};
  if (jump.test == Test::Always) return "1";
  return fmt::format("{} {} {}{}", kRegisterNames.at(jump.which),
                     kOperators.at(static_cast<std::size_t>(jump.test)), jump.constant,
                     jump.test == Test::Indivisible ? " != 0" : "");
}

std::string statementOf(const Instruction& instruction) {
  const char* place = kPlaceNames.at(instruction.place);
  const char* name = kRegisterNames.at(instruction.which);
  const int constant = instruction.constant;
  switch (instruction.op) {
    case Op::Load:
      return fmt::format("value = {};", place);
    case Op::Store:
      return fmt::format("{} = {};", place, constant);
    case Op::Add:
      return fmt::format("value = atomic_fetch_add(&{}, {});", place, constant);
    case Op::BlindAdd:
      return fmt::format("atomic_fetch_add(&{}, {});", place, constant);
    case Op::Exchange:
      return fmt::format("value = atomic_exchange(&{}, {});", place, constant);
    case Op::WeakExchange:
      return fmt::format("value = atomic_compare_exchange_weak(&{}, &(int){{0}}, {});", place,
                         constant);
    case Op::Lock:
      return "pthread_mutex_lock(&mutex);";
    case Op::TryLock:
      return "value = pthread_mutex_trylock(&mutex) == 0;";
    case Op::Unlock:
      return "pthread_mutex_unlock(&mutex);";
    case Op::Choose:
      return "value = heddle_choose(2);";
    case Op::Set:
      return fmt::format("{} = {};", name, constant);
    case Op::Flip:
      return fmt::format("{} ^= 1;", name);
    case Op::Step:
      return fmt::format("{}++;", name);
    case Op::Record:
      return "result = (result * 4 + (value & 3)) & 255;";
    case Op::Mark:
      return fmt::format("result |= {};", constant);
    case Op::Yield:
      return "sched_yield();";
    case Op::Label:
      return fmt::format("label{}:;", instruction.label);
    case Op::Jump:
      break;
  }
  return fmt::format("if ({}) goto label{};", conditionOf(instruction), instruction.label);
}

}  // namespace

// Goals belong to the executable, so all programs share them. Each reaches those it has no use for.
std::string preamble() {
  std::string text = R"(#include <heddle/heddle.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
atomic_int flag, x, y, permits, spinLock;
int data, item;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
void check(int threads, void *(*const *routines)(void *), int count, const unsigned *outcomes) {
  pthread_t ids[4];
  unsigned outcome = 0;
  for (int i = 0; i < threads; i++) pthread_create(&ids[i], 0, routines[i], 0);
  for (int i = 0; i < threads; i++) {
    void *result;
    pthread_join(ids[i], &result);
    outcome |= (unsigned long)result << 8 * i;
  }
  int found = 0;
  while (found < count && outcomes[found] != outcome) found++;
  if (found == count) abort();
)";
  for (std::size_t index = 0; index < kMostOutcomes; index++)
    text += fmt::format("  if (found == {0} || count <= {0}) heddle_reachable(\"{0}\");\n", index);
  return text + "}\n";
}

std::string printAsC(const Program& program, std::size_t position,
                     const std::vector<Outcome>& outcomes) {
  std::string text;
  std::vector<std::string> routines;
  for (const Code& code : program) {
    routines.push_back(fmt::format("thread{}_{}", position, routines.size()));
    text += fmt::format("void *{}(void *unused) {{\n  int value = 0, side = 0;\n", routines.back());
    text += fmt::format("  long result = 0;\n  {} count = 0;\n", code.size() % 2 ? "int" : "long");
    for (const Instruction& instruction : code) text += "  " + statementOf(instruction) + "\n";
    text += "  return (void *)result;\n}\n";
  }
  return text + fmt::format(
                    "void program{}(void) {{\n  check({}, (void *(*[])(void *)){{{}}}, {}, "
                    "(unsigned[{}]){{{:#x}}});\n}}\n",
                    position, routines.size(), fmt::join(routines, ", "), outcomes.size(),
                    outcomes.size() + 1, fmt::join(outcomes, ", "));
}

std::string printMain(std::size_t programs) {
  std::string text = "int main(int argc, char **argv) {\n  switch (atoi(argv[1])) {\n";
  for (std::size_t index = 0; index < programs; index++)
    text += fmt::format("    case {0}: program{0}(); break;\n", index);
  return text + "  }\n}\n";
}

}  // namespace heddle::oracle::loops
