#include "modes/lin/emit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "modes/lin/explanations.hpp"
#include "report/text.hpp"
#include "runtime/core/machine.hpp"
#include "workers/origin.hpp"

namespace heddle::runtime::lin {
namespace {

namespace fs = std::filesystem;

// It is both C and C++. Its flags are the extra orders that a real client could have.
constexpr const char* kProgram =
    R"(// A client that `heddle lin` wrote. Any compiler builds it, and this checks it:
//   heddle check {command}
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "{adapter}"

enum {{ CLIENT_THREADS = {threads}, CLIENT_CALLS = {calls}, CLIENT_IDS = 512 }};

// Converts to a pointer to any type, since only the width of an id is known.
#ifdef __cplusplus
struct client_pointer {{
  void* address;
  template <typename Id> operator Id*() const {{ return static_cast<Id*>(address); }}
}};
#define CLIENT_ARGUMENT(ids) client_pointer{{ids}}
#else
#define CLIENT_ARGUMENT(ids) (void*)ids
#endif

static __typeof__(init()) client_structure;
static const int client_thread_of[CLIENT_CALLS] = {{{owners}}};
static long long client_results[CLIENT_CALLS];

// 1 + the latest call that each thread has finished, and what each call knew of that when it began.
static int client_finished[CLIENT_THREADS];
static int client_knew[CLIENT_CALLS][CLIENT_THREADS];

// The calls made one at a time, in each order. A call without a place has failed spuriously.
static const struct client_order {{
  int place[CLIENT_CALLS];
  long long results[CLIENT_CALLS];
  unsigned long long held;
  long long count;
}} client_orders[] = {{
{rows}}};

static void client_begin(int call) {{
  for (int thread = 0; thread < CLIENT_THREADS; thread++) {{
    if (thread != client_thread_of[call])
      client_knew[call][thread] = __atomic_load_n(&client_finished[thread], __ATOMIC_ACQUIRE);
  }}
}}

static void client_end(int call) {{
  __atomic_store_n(&client_finished[client_thread_of[call]], call + 1, __ATOMIC_RELEASE);
}}

static int client_explains(const struct client_order* order) {{
  const int contents_only = {contents_only};
  for (int call = 0; call < CLIENT_CALLS; call++) {{
    if ((!contents_only || order->place[call] < 0) && order->results[call] != client_results[call])
      return 0;
    for (int other = 0; other < CLIENT_CALLS && !contents_only; other++) {{
      if (other < client_knew[call][client_thread_of[other]] && order->place[call] >= 0 &&
          order->place[other] > order->place[call])
        return 0;
    }}
  }}
  return 1;
}}
{functions}
int main(void) {{
  client_structure = init();
{set_up}  void* (*routines[CLIENT_THREADS])(void*) = {{{routines}}};
  pthread_t threads[CLIENT_THREADS];
  for (int thread = 0; thread < CLIENT_THREADS; thread++)
    pthread_create(&threads[thread], NULL, routines[thread], NULL);
  for (int thread = 0; thread < CLIENT_THREADS; thread++) pthread_join(threads[thread], NULL);

  static {id_type} ids[CLIENT_IDS];
  long long count = 0;
  {dump};
  unsigned long long held = 0;
  for (int id = 0; id < CLIENT_IDS; id++) held |= (ids[id] ? 1ULL : 0ULL) << (id < 63 ? id : 63);
  int linearizable = 0;
  for (size_t row = 0; row < {row_count} && !linearizable; row++) {{
    const struct client_order* order = &client_orders[row];
    linearizable = order->held == held && order->count == count && client_explains(order);
  }}
  assert(linearizable);
  return !linearizable;
}}
)";

class Writer {
 public:
  explicit Writer(const Inquiry& inquiry)
      : inquiry_(inquiry), plan_(inquiry.plan), client_(inquiry.reference.client()) {}

  std::string program(const std::string& adapter, const std::string& command) {
    addRows({}, 0);
    std::vector<int> owners;
    std::vector<std::string> routines;
    std::string setUp;
    for (const Client::Call& call : client_.calls) {
      if (call.thread != Client::kSetUp) {
        owners.push_back(call.thread);
      } else {
        setUp += fmt::format("  {};\n", expressionOf(call));
      }
    }
    std::string functions;
    for (std::uint32_t thread = 0; thread < client_.threads; thread++) {
      routines.push_back(fmt::format("client_thread{}", thread + 1));
      functions += fmt::format("\nstatic void* {}(void* unused) {{\n{}  return unused;\n}}\n",
                               routines.back(), bodyOf(thread));
    }
    const std::size_t rowCount = rows_.size();
    if (rows_.empty()) rows_.emplace_back("    {{0}, {0}, 0, 0},  // unused: no order is right\n");
    return fmt::format(
        fmt::runtime(kProgram), fmt::arg("command", command), fmt::arg("adapter", adapter),
        fmt::arg("threads", client_.threads), fmt::arg("calls", owners.size()),
        fmt::arg("owners", fmt::format("{}", fmt::join(owners, ", "))),
        fmt::arg("rows", fmt::format("{}", fmt::join(rows_, ""))), fmt::arg("row_count", rowCount),
        fmt::arg("contents_only", plan_.contentsOnly ? 1 : 0), fmt::arg("functions", functions),
        fmt::arg("set_up", setUp),
        fmt::arg("routines", fmt::format("{}", fmt::join(routines, ", "))),
        fmt::arg("id_type", idType()), fmt::arg("dump", dump()));
  }

 private:
  // Each call that may fail spuriously is tried both ways.
  void addRows(Sequence calls, std::size_t next) {
    if (next < client_.calls.size()) {
      if (!inquiry_.failureOf(next).empty()) addRows(calls, next + 1);
      calls.push_back(static_cast<std::uint8_t>(next));
      return addRows(std::move(calls), next + 1);
    }
    for (const Sequence& sequence : inquiry_.explain(calls, nullptr).sequences) {
      const Observation& seen = inquiry_.reference.runOf(sequence).observation;
      std::vector<std::ptrdiff_t> places;
      std::vector<std::string> results;
      for (std::size_t call = client_.setUp; call < client_.calls.size(); call++) {
        const auto place = std::ranges::find(sequence, call);
        const bool isMade = place != sequence.end();
        places.push_back(isMade ? place - sequence.begin() - client_.setUp : -1);
        results.push_back(isMade ? seen.results[call] : inquiry_.failureOf(call));
        if (results.back().empty()) results.back() = "0";
      }
      rows_.push_back(fmt::format("    {{{{{}}}, {{{}}}, {:#x}, {}}},\n", fmt::join(places, ", "),
                                  fmt::join(results, ", "), seen.held, seen.count));
    }
  }

  [[nodiscard]] std::string expressionOf(const Client::Call& call) const {
    return fmt::format("{}(client_structure{})", plan_.operations[call.operation].text,
                       call.operation == kInsert ? fmt::format(", {}", call.id) : "");
  }

  // As the runtime widens it.
  static std::string castFor(unsigned bits) {
    return bits == 8 ? "(signed char)" : bits == 16 ? "(short)" : bits == 32 ? "(int)" : "";
  }

  [[nodiscard]] std::string bodyOf(std::uint32_t thread) const {
    std::string body;
    for (std::size_t index = client_.setUp; index < client_.calls.size(); index++) {
      const Client::Call& call = client_.calls[index];
      if (call.thread != thread) continue;
      const std::size_t number = index - client_.setUp;
      const unsigned bits =
          call.operation == kInsert ? plan_.adapter->insertBits : plan_.adapter->deleteBits;
      body += fmt::format(
          "  client_begin({0});\n  {1}{2};\n  client_end({0});\n", number,
          bits == 0 ? "" : fmt::format("client_results[{}] = {}", number, castFor(bits)),
          expressionOf(call));
    }
    return body;
  }

  [[nodiscard]] std::string idType() const {
    const std::uint32_t bytes = plan_.adapter->bytesPerId;
    return bytes == 1 ? "char" : bytes == 2 ? "short" : bytes == 4 ? "int" : "long long";
  }

  [[nodiscard]] std::string dump() const {
    using Dump = abi::AdapterShape::Dump;
    const abi::AdapterShape& shape = *plan_.adapter;
    const auto size = std::ranges::count(client_.calls, kInsert, &Client::Call::operation);
    return fmt::format("{}dump_structure(client_structure, {}CLIENT_ARGUMENT(ids){})",
                       shape.dumpBits == 0 ? "" : "count = " + castFor(shape.dumpBits),
                       shape.dump == Dump::SizeAndIds ? fmt::format("{}, ", size) : "",
                       shape.dump == Dump::IdsAndSize ? fmt::format(", {}", size) : "");
  }

  const Inquiry& inquiry_;
  const Plan& plan_;
  const Client& client_;
  std::vector<std::string> rows_;
};

}  // namespace

std::string emitClients(const Plan& plan, Program& program) {
  const ClientSettings& settings = machine.settings.clients;
  const std::vector<std::string_view> arguments = report::linesOf(settings.emitArguments);
  const fs::path adapter = arguments.front();
  std::string others;
  for (const std::string_view argument : std::span(arguments).subspan(1)) {
    others += " " + workers::quoted(std::string(argument));
  }
  const std::size_t digits = std::to_string(plan.clients.size()).size();
  std::size_t written = 0;
  try {
    const Reference::Approach approach;
    const Conventions style = findConventions(plan, program, approach);
    for (const Client& client : plan.clients) {
      Reference reference(program, approach, client);
      const std::string name =
          fmt::format("client_{:0{}}{}", written + 1, digits, adapter.extension().string());
      const fs::path path = fs::path(settings.emitFolder) / name;
      const Inquiry inquiry{plan, style, reference};
      const std::string text = Writer(inquiry).program(adapter, name + others);
      if (!(std::ofstream(path) << text << std::flush)) {
        const char* cause = std::strerror(errno);
        throw std::runtime_error(fmt::format("cannot write `{}`: {}", path.string(), cause));
      }
      written++;
    }
  } catch (const Interruption&) {
    return fmt::format("only {} of the clients are in `{}`, since the next cannot be run", written,
                       settings.emitFolder);
  }
  return fmt::format("`{}` has the {}, smallest first", settings.emitFolder,
                     report::counted(written, "client"));
}

}  // namespace heddle::runtime::lin
