#include "c_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace heddle::oracle {
namespace {

constexpr std::string_view kPrologue = R"(#include <assert.h>
#include <heddle/heddle.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

// Hides a loop's load from the compiler, so that the waiting has to be noticed at run time.
__attribute__((noinline)) static int peek(atomic_int *variable, memory_order order) {
  return atomic_load_explicit(variable, order);
})";

std::string orderOf(Mode mode) { return fmt::format("memory_order_{}", nameOf(mode)); }

std::string comparison(const std::string& subject, Predicate test) {
  return fmt::format("{} {} {}", subject, test.equal ? "==" : "!=", test.constant);
}

class Printer {
 public:
  CProgram run(std::span<const Sample> samples) {
    addLines(std::string(kPrologue));
    for (const Sample& sample : samples) {
      addSample(sample);
      number_++;
    }
    addLines("\nstatic void *(*const samples[])(void *) = {");
    for (int number = 0; number < number_; number++) addLines(fmt::format("  s{}_t0,", number));
    addLines("};\n\nint main(int argc, char **argv) { samples[argc > 1 ? atoi(argv[1]) : 0](0); }");
    return std::move(program_);
  }

 private:
  void addLines(const std::string& text) {
    program_.text += text + "\n";
    lines_ += 1 + static_cast<int>(std::ranges::count(text, '\n'));
  }
  void addStatement(const std::string& text) { addLines(std::string(2 * depth_, ' ') + text); }
  [[nodiscard]] std::string variable(int location) const {
    return fmt::format("s{}_v{}", number_, location);
  }

  void addSample(const Sample& sample) {
    addLines("");
    sample_ = &sample;
    std::string setUp;
    for (int location = 0; location < std::ssize(sample.variables); location++) {
      const bool isUsed = std::ranges::any_of(sample.threads, [&](const Code& code) {
        return std::ranges::count(code, location, &Instruction::location) > 0;
      });
      if (!isUsed) continue;
      const auto [type, initial] = sample.variables[location];
      const std::string name = variable(location);
      if (type == Variable::Type::Mutex) {
        addLines(fmt::format("static pthread_mutex_t {} = PTHREAD_MUTEX_INITIALIZER;", name));
      } else if (type == Variable::Type::Semaphore) {
        addLines(fmt::format("static sem_t {};", name));
        setUp = fmt::format("sem_init(&{}, 0, {});", name, initial);
      } else {
        const char* prefix = type == Variable::Type::Data ? "" : "atomic_";
        addLines(fmt::format("static {}int {} = {};", prefix, name, initial));
      }
    }
    // A thread spawns only higher ones, which are therefore defined first.
    for (int thread = static_cast<int>(sample.threads.size()); thread-- > 0;) {
      if (sample.symmetricTo(thread) != kNone) continue;
      addThread(thread, sample.threads[thread], thread == 0 ? setUp : "");
    }
  }

  void addThread(int thread, const Code& code, const std::string& setUp) {
    addLines(fmt::format("static void *s{}_t{}(void *unused) {{", number_, thread));
    depth_ = 1;
    std::string registers;
    for (int index = 0; index < std::ssize(code); index++) {
      if (mayRead(code[index].op) || code[index].op == Op::Choice) {
        registers += fmt::format("int r{} = 0; ", index);
      }
    }
    if (!registers.empty()) addStatement(registers);
    if (!setUp.empty()) addStatement(setUp);
    std::vector<int> ends;  // the last instruction of each open `if`
    for (int index = 0; index < std::ssize(code); index++) {
      const bool opensPoll = index + 3 < std::ssize(code) && code[index + 3].op == Op::Retry;
      addStatement((opensPoll ? "do { " : "") + statementFor(code[index], index));
      program_.sites[lines_] = {thread, index};
      if (code[index].op == Op::If) {
        ends.push_back(index + code[index].value);
        depth_++;
      }
      for (; !ends.empty() && ends.back() == index; ends.pop_back()) {
        depth_--;
        addStatement("}");
      }
    }
    addLines("}");
  }

  [[nodiscard]] std::string statementFor(const Instruction& instruction, int index) const {
    const std::string input = fmt::format("r{}", instruction.input);
    const std::string result = fmt::format("r{}", index);
    const bool adds = instruction.op == Op::Store && instruction.input != kNone;
    return fmt::format(
        fmt::runtime(patternFor(instruction)), fmt::arg("r", result),
        fmt::arg("v", variable(instruction.location)), fmt::arg("sample", number_),
        fmt::arg("value", (adds ? input + " + " : "") + std::to_string(instruction.value)),
        fmt::arg("routine",
                 instruction.op == Op::Spawn ? sample_->originalOf(instruction.value) : 0),
        fmt::arg("order", orderOf(instruction.mode)),
        fmt::arg("failure", orderOf(instruction.failure)),
        fmt::arg("expected", instruction.test.constant), fmt::arg("swapped", kSwapped),
        fmt::arg("strength", instruction.op == Op::WeakCas ? "weak" : "strong"),
        fmt::arg("test", comparison(isEvent(instruction.op) ? result : input, instruction.test)));
  }

  static std::string_view patternFor(const Instruction& instruction) {
    const bool isPlain = instruction.mode == Mode::Plain;
    switch (instruction.op) {
      case Op::Load:
        return isPlain ? "{r} = {v};" : "{r} = atomic_load_explicit(&{v}, {order});";
      case Op::Store:
        return isPlain ? "{v} = {value};" : "atomic_store_explicit(&{v}, {value}, {order});";
      case Op::Exchange:
        return "{r} = atomic_exchange_explicit(&{v}, {value}, {order});";
      case Op::Add:
        if (!instruction.asLoop) return "{r} = atomic_fetch_add_explicit(&{v}, {value}, {order});";
        return "{r} = atomic_load_explicit(&{v}, memory_order_relaxed); "
               "while (!atomic_compare_exchange_weak_explicit(&{v}, &{r}, {r} + {value}, {order}, "
               "memory_order_relaxed));";
      case Op::Cas:
      case Op::WeakCas:
        return "{r} = {expected}; if (atomic_compare_exchange_{strength}_explicit(&{v}, &{r}, "
               "{value}, {order}, {failure})) {r} = {swapped};";
      case Op::Await:
        return "do {r} = atomic_load_explicit(&{v}, {order}); while (!({test}));";
      case Op::Spin:
        return "do {r} = peek(&{v}, {order}); while (!({test}));";
      case Op::Claim:
        if (instruction.asLoop) return "while (atomic_exchange_explicit(&{v}, 1, {order}));";
        return "do {r} = {expected}; while (!atomic_compare_exchange_weak_explicit(&{v}, &{r}, "
               "{value}, {order}, memory_order_relaxed));";
      case Op::Lock:
        return "pthread_mutex_lock(&{v});";
      case Op::TryLock:
        return "{r} = pthread_mutex_trylock(&{v}) == 0 ? {swapped} : 1;";
      case Op::Unlock:
        return "pthread_mutex_unlock(&{v});";
      case Op::Take:
        return "sem_wait(&{v});";
      case Op::Post:
        return "sem_post(&{v});";
      case Op::Fence:
        return "atomic_thread_fence({order});";
      case Op::Choice:
        return "{r} = heddle_choose({value});";
      case Op::Spawn:
        return "pthread_t t{value}; pthread_create(&t{value}, 0, s{sample}_t{routine}, 0);";
      case Op::Join:
        return "pthread_join(t{value}, 0);";
      case Op::End:
        return "return 0;";
      case Op::If:
        return "if ({test}) {{";
      case Op::Assume:
        return "heddle_assume({test});";
      case Op::Assert:
        return "assert({test});";
      case Op::Retry:
        return "}} while (!({test}));";
      case Op::PostBelow:
        break;
    }
    throw std::invalid_argument("the sample was not generated for C");
  }

  CProgram program_;
  int lines_ = 0;
  const Sample* sample_ = nullptr;
  int number_ = 0;  // of the sample in hand
  std::size_t depth_ = 0;
};

}  // namespace

CProgram printAsC(std::span<const Sample> samples) { return Printer().run(samples); }

bool hasLoopInC(const Sample& sample) {
  return std::ranges::any_of(sample.threads, [](const Code& code) {
    return std::ranges::any_of(code, [](const Instruction& instruction) {
      const Op op = instruction.op;
      return instruction.asLoop || op == Op::Await || op == Op::Spin || op == Op::Claim ||
             op == Op::Retry;
    });
  });
}

}  // namespace heddle::oracle
