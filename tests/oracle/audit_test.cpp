// The audits accept sound graphs in every campaign. Here they must catch corrupted ones.
#include <gtest/gtest.h>

#include <functional>

#include "graph/graph.hpp"
#include "graph/message_graph.hpp"

namespace heddle {
namespace {

// A graph's interface cannot break it, so these tests go round that.
template <typename T>
T& writable(const T& part) {
  return const_cast<T&>(part);
}

template <typename GraphType>
using Corruptions = std::vector<std::pair<const char*, std::function<void(GraphType&)>>>;

template <typename GraphType>
void expectCaught(const GraphType& sound, const Corruptions<GraphType>& corruptions) {
  ASSERT_EQ(sound.audit(), "");
  for (const auto& [fault, corrupt] : corruptions) {
    GraphType graph = sound;
    corrupt(graph);
    EXPECT_NE(graph.audit().find(fault), std::string::npos) << fault << " / " << graph.audit();
  }
}

TEST(Audit, CatchesACorruptedGraph) {
  constexpr ThreadId kWriter{0};
  constexpr ThreadId kReader{1};
  constexpr LocationId kFlag{0};
  constexpr Stamp kStore{0};
  constexpr Stamp kLoad{1};
  constexpr Stamp kUpdate{2};
  const Action add{.operand = 1, .location = kFlag, .update = Update::Add};
  Graph sound(2, false);
  sound.declare(kFlag, 0);
  sound.append(kWriter,
               {.operand = 1, .location = kFlag, .kind = Kind::Store, .order = Order::Release}, {});
  sound.append(kReader, {.location = kFlag, .order = Order::Acquire}, {.source = kStore});
  sound.append(kReader, add, {.source = kStore});

  expectCaught<Graph>(
      sound,
      {{"not stamped before", [&](Graph& graph) { writable(graph[kLoad]).source = kUpdate; }},
       {"not a write", [&](Graph& graph) { graph.last().source = kLoad; }},
       {"program order", [&](Graph& graph) { graph.last().step = 0; }},
       {"not been spawned", [&](Graph& graph) { graph.last().thread = ThreadId{2}; }},
       {"does not follow", [&](Graph& graph) { graph.last().value = 7; }},
       {"its position", [&](Graph& graph) { graph.last().position = 1; }},
       {"directly follow", [&](Graph& graph) { graph.append(kWriter, add, {.source = kStore}); }},
       {"happens-before", [&](Graph& graph) { writable(graph.happensBefore(kLoad)[0]) = 0; }},
       {"causal prefix", [&](Graph& graph) { writable(graph.causalPrefix(kStore)[1]) = 1; }},
       {"counts a read", [&](Graph& graph) { graph.last().precedingReads = 2; }},
       {"list of events", [&](Graph& graph) { writable(graph.eventsOf(kReader)).pop(); }},
       {"list of accesses", [&](Graph& graph) { writable(graph.location(kFlag)).reads.pop(); }}});
}

TEST(Audit, CatchesACorruptedMessageGraph) {
  using messages::Graph;
  using messages::Kind;
  constexpr Stamp kRequest{0};
  constexpr Stamp kReceipt{1};
  constexpr Stamp kReply{2};
  Graph sound(2);
  sound.append({.kind = Kind::Send, .process = 0, .to = 1});
  sound.append({.kind = Kind::Receive, .process = 1, .partner = kRequest});
  sound.append({.kind = Kind::Send, .process = 1, .to = 1});

  const auto readOwnLaterSend = [&](Graph& graph) {
    graph[kRequest].partner = messages::kNoEvent;
    graph[kReceipt].partner = kReply;
    graph[kReply].partner = kReceipt;
  };
  expectCaught<Graph>(
      sound,
      {{"cycle", readOwnLaterSend},
       {"another event", [&](Graph& graph) { graph[kReply].partner = kReceipt; }},
       {"not in the graph", [&](Graph& graph) { graph[kReply].partner = Stamp{9}; }},
       {"send and receive", [&](Graph& graph) { graph[kRequest].fault = messages::Fault::Loss; }},
       {"program order", [&](Graph& graph) { graph[kReply].step = 0; }},
       {"causal prefix", [&](Graph& graph) { writable(graph.causalPrefixOf(kReply)[0]) = 0; }},
       {"inbox", [&](Graph& graph) { writable(graph.inboxOf(1)).pop(); }}});
}

}  // namespace
}  // namespace heddle
