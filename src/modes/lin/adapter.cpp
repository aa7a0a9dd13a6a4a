#include "modes/lin/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "modes/lin/client_run.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/time/abi.hpp"

namespace heddle::runtime::lin {
namespace {

// Narrower integers travel in the same registers, so one type serves all adapters.
using Function = std::int64_t (*)(void*, std::uint64_t, std::uint64_t);

const CheckState<std::optional<Plan>> plan;

std::int64_t widen(std::int64_t result, unsigned bits) {
  if (bits <= 1) return result & bits;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(result) << (64 - bits)) >>
         (64 - bits);
}

// Calls the function, and uses its result, which has so many bits.
std::int64_t resultOf(Function function, unsigned bits, void* structure, std::uint64_t first,
                      std::uint64_t second) {
  const std::int64_t result = function(structure, first, second);
  if (bits != 0 && (__heddle_state.returnMask & 1) != 0) {
    Point point = here();
    point.stack = {reinterpret_cast<Address>(function) + 1};  // as if a return address
    fail({.verdict = Verdict::Uninitialised,
          .message = "this function of the adapter returns an uninitialised value",
          .point = std::move(point)});
  }
  // A result that depends on a clock takes each value that it can.
  const abi::Term term =
      __heddle_time_take(reinterpret_cast<const void*>(function), abi::kFirstResult);
  const std::uint64_t flips = __heddle_time_use(term, result, bits, abi::TimeUse::Decides);
  return widen(result ^ static_cast<std::int64_t>(flips), bits);
}

void writeNumber(std::int64_t number) {
  const fmt::format_int text(number);
  writeResult({text.data(), text.size()});
}

class Adapter final : public Subject {
 public:
  Adapter(Function insert, Function remove, Function dump, abi::AdapterStorage& storage)
      : insert_(insert), delete_(remove), dump_(dump), storage_(storage) {}

  void perform(const Client::Call& call, bool /*onModel*/) const override {
    const bool inserts = call.operation == kInsert;
    const unsigned bits = inserts ? shape_.insertBits : shape_.deleteBits;
    const std::int64_t result =
        resultOf(inserts ? insert_ : delete_, bits, storage_.structure, call.id, 0);
    if (bits != 0) writeNumber(result);
  }

  void showContents(const Client& client, bool /*onModel*/) const override {
    using Dump = abi::AdapterShape::Dump;
    std::uint64_t size = 0;
    for (const Client::Call& call : client.calls) {
      if (call.operation == kInsert) size = std::max<std::uint64_t>(size, call.id + 1);
    }
    const Address ids = addressOf(storage_.ids);
    const bool isSizeFirst = shape_.dump == Dump::SizeAndIds;
    const std::int64_t count = resultOf(dump_, shape_.dumpBits, storage_.structure,
                                        isSizeFirst ? size : ids, isSizeFirst ? ids : size);
    writeResult("{");
    const std::uint64_t held = writeIds();
    writeResult("}");
    if (shape_.dumpBits != 0 && count != std::popcount(held)) {
      writeResult(", counted as ");
      writeNumber(count);
    }
    noteHeldIds(held, count);
  }

  void destroy() const override {}

 private:
  // The highest bit of the result stands for all the ids from its own.
  [[nodiscard]] std::uint64_t writeIds() const {
    std::uint64_t held = 0;
    for (std::size_t at = 0; at < sizeof storage_.ids; at += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, storage_.ids + at, sizeof word);
      if (word != 0) useBytes(storage_.ids + at, sizeof word);  // no uninitialised byte is 0
      const unsigned bits = 8 * shape_.bytesPerId;
      for (std::size_t id = at / shape_.bytesPerId; word != 0;
           id++, word = word >> 1 >> (bits - 1)) {
        if (word << (64 - bits) == 0) continue;
        if (held != 0) writeResult(", ");
        writeNumber(static_cast<std::int64_t>(id));
        held |= std::uint64_t{1} << std::min<std::size_t>(id, 63);
      }
    }
    return held;
  }

  Function insert_;
  Function delete_;
  Function dump_;
  abi::AdapterStorage& storage_;
  abi::AdapterShape shape_ = *(*plan)->adapter;
};

void checkOptions(abi::AdapterShape shape) {
  const ClientSettings& settings = machine.settings.clients;
  const auto refuse = [](std::string_view function) {
    throw std::runtime_error(
        fmt::format("--{0}-may-fail needs `{0}` to return whether it succeeded", function));
  };
  if (settings.insertMayFail && shape.insertBits == 0) refuse("insert");
  if (settings.deleteMayFail && shape.deleteBits == 0) refuse("delete");
}

Plan makePlan(abi::AdapterShape shape, const char* nameOfDelete) {
  checkOptions(shape);
  const ClientSettings& settings = machine.settings.clients;
  analyses::ClientBounds bounds{settings.threads, settings.calls, 2};
  for (std::uint32_t ids = 0; ids <= std::min(settings.prefill, analyses::kMostSetUpCalls + 1);
       ids++)
    bounds.setUps.emplace_back(ids, kInsert);
  // A set is likely to compare its ids. With more than four, their orders cost too much.
  const std::size_t shuffled = settings.allIds                                    ? SIZE_MAX
                               : settings.spec == "set" || settings.spec == "bag" ? 4
                                                                                  : 0;
  return {.operations = {{"insert", settings.insertMayFail ? "0" : ""},
                         {nameOfDelete, settings.deleteMayFail ? "-1" : ""}},
          .clients = assignIds(generateClients(bounds), kInsert, shuffled),
          .adapter = shape,
          .spec = analyses::parseCollectionKind(settings.spec),
          .contentsOnly = settings.contentsOnly,
          .mostShuffledIds = shuffled};
}

}  // namespace

const Plan* planOfAdapter() { return *plan ? &**plan : nullptr; }

extern "C" [[gnu::visibility("default")]] void __heddle_lin_adapter(
    void* (*init)(), Function insert, Function remove, Function dump, abi::AdapterStorage* storage,
    std::uint64_t shape, const char* nameOfDelete) {
  storage->structure = init();
  std::string problem;
  try {
    if (!*plan) *plan = makePlan(std::bit_cast<abi::AdapterShape>(shape), nameOfDelete);
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
  if (!*plan) fail({.verdict = Verdict::Error, .message = std::move(problem)});
  runSomeClient(**plan, Adapter(insert, remove, dump, *storage));
}

}  // namespace heddle::runtime::lin
