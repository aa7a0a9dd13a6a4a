#include "analyses/clients.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "report/text.hpp"

namespace heddle::analyses {
namespace {

using Script = std::vector<std::uint16_t>;

constexpr std::size_t kMostClients = 200'000;
// The most sequential orders of one client's calls. Each is run once, and then compared with many
// executions.
constexpr double kMostInterleavings = 50'000;

void requireRoom(std::size_t clients) {
  if (clients < kMostClients) return;
  throw TooManyClients(
      fmt::format("these bounds make more than {} clients; ask for fewer threads, calls or "
                  "arguments",
                  report::grouped(kMostClients)));
}

void checkBounds(const ClientBounds& bounds) {
  const std::uint64_t calls = std::uint64_t{bounds.threads} * bounds.calls;
  if (calls == 0) throw TooManyClients("a client needs at least one thread and one call");
  double interleavings = 1;
  for (std::uint32_t call = 0; call < calls && call < kMostConcurrentCalls; call++) {
    interleavings = interleavings * (call + 1) / (call % bounds.calls + 1);
  }
  if (calls > kMostConcurrentCalls || interleavings > kMostInterleavings) {
    throw TooManyClients(fmt::format(
        "{} of {} are too many; the largest clients are 2 threads of 8 calls, 3 of 4, 4 of 2 and "
        "8 of 1",
        report::counted(bounds.threads, "thread"), report::counted(bounds.calls, "call")));
  }
  for (const Script& setUp : bounds.setUps) {
    if (setUp.size() > kMostSetUpCalls) {
      throw TooManyClients(
          fmt::format("a structure can be filled by at most {} calls", kMostSetUpCalls));
    }
  }
}

// All that one thread can do, shortest first.
std::vector<Script> listScripts(const ClientBounds& bounds) {
  std::vector<Script> scripts(1);
  for (std::size_t index = 0; index < scripts.size() && scripts[index].size() < bounds.calls;
       index++) {
    for (std::uint32_t operation = 0; operation < bounds.operations; operation++) {
      requireRoom(scripts.size());
      Script longer = scripts[index];
      longer.push_back(static_cast<std::uint16_t>(operation));
      scripts.push_back(std::move(longer));
    }
  }
  scripts.erase(scripts.begin());
  return scripts;
}

// Threads take their scripts in the order of the list, which leaves out the mirror images.
void addThreads(const Client& client, const std::vector<Script>& scripts, std::size_t from,
                std::uint32_t mostThreads, std::vector<Client>& clients) {
  if (client.threads == mostThreads) return;
  for (std::size_t index = from; index < scripts.size(); index++) {
    Client larger = client;
    for (const std::uint16_t operation : scripts[index]) {
      larger.calls.push_back({operation, static_cast<std::uint8_t>(client.threads)});
    }
    larger.threads++;
    requireRoom(clients.size());
    clients.push_back(larger);
    addThreads(larger, scripts, index, mostThreads, clients);
  }
}

// Whether threads with one script have their ids in rising order.
bool isFirstOfItsImages(const Client& client) {
  std::vector<std::pair<Script, std::vector<std::uint8_t>>> threads(client.threads);
  for (const Client::Call& call : client.calls) {
    if (call.thread == Client::kSetUp) continue;
    threads[call.thread].first.push_back(call.operation);
    threads[call.thread].second.push_back(call.id);
  }
  const auto isMirrored = [](const auto& left, const auto& right) {
    return left.first == right.first && left.second > right.second;
  };
  return std::ranges::adjacent_find(threads, isMirrored) == threads.end();
}

}  // namespace

std::vector<Client> generateClients(const ClientBounds& bounds) {
  checkBounds(bounds);
  const std::vector<Script> scripts = listScripts(bounds);
  std::vector<Client> clients;
  for (const Script& setUp : bounds.setUps) {
    Client start{.setUp = static_cast<std::uint32_t>(setUp.size())};
    for (const std::uint16_t operation : setUp) start.calls.push_back({operation});
    addThreads(start, scripts, 0, bounds.threads, clients);
  }
  const auto sizeOf = [&](std::size_t index) {
    const Client& client = clients[index];
    return std::tuple(client.calls.size() - client.setUp, client.setUp, client.threads, index);
  };
  std::vector<std::size_t> order(clients.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, sizeOf);
  std::vector<Client> sorted;
  sorted.reserve(clients.size());
  for (const std::size_t index : order) sorted.push_back(std::move(clients[index]));
  return sorted;
}

std::vector<Client> assignIds(std::vector<Client> clients, std::uint16_t inserting,
                              std::size_t mostShuffled) {
  std::vector<Client> numbered;
  for (Client& client : clients) {
    std::vector<std::uint8_t> ids(
        std::ranges::count(client.calls, inserting, &Client::Call::operation));
    std::iota(ids.begin(), ids.end(), 0);
    do {
      auto id = ids.begin();
      for (Client::Call& call : client.calls) {
        if (call.operation == inserting) call.id = *id++;
      }
      requireRoom(numbered.size());
      if (isFirstOfItsImages(client)) numbered.push_back(client);
    } while (ids.size() <= mostShuffled && std::ranges::next_permutation(ids).found);
  }
  return numbered;
}

}  // namespace heddle::analyses
