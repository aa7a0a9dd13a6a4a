// The heap, shadow memory, races and atomics.
#include <gtest/gtest.h>

#include "harness.hpp"
#include "runtime/memory/leaks.hpp"

namespace heddle::runtime {
namespace {

Verdict verdictOf(void (*main)()) { return Check().run(main).verdict; }

TEST(Heap, ReportsEachMisuse) {
  EXPECT_EQ(verdictOf([] { store(make<int>(), 1); }), Verdict::Ok);
  EXPECT_EQ(verdictOf([] { store(make<int>() + 1, 1); }), Verdict::OutOfBounds);
  EXPECT_EQ(verdictOf([] { release(make<char>() + 1); }), Verdict::InvalidFree);
  EXPECT_EQ(verdictOf([] { useBytes(allocate(4, 4, Contents::Uninitialised), 4); }),
            Verdict::Uninitialised);
  EXPECT_EQ(verdictOf([] {
              int* block = make<int>();
              release(block);
              load(block);
            }),
            Verdict::UseAfterFree);
  EXPECT_EQ(verdictOf([] {
              int* block = make<int>();
              release(block);
              release(block);
            }),
            Verdict::DoubleFree);
}

TEST(Heap, ACopyCarriesUninitialisedBytesWithoutUsingThem) {
  const auto copy = [] {
    auto* to = make<std::array<int, 2>>();
    copyBytes(to->data() + 1, allocate(4, 4, Contents::Uninitialised), 4);
    require(readBytes(to, 8) == 0xf0);
  };
  EXPECT_EQ(verdictOf(copy), Verdict::Ok);
}

TEST(Heap, OnlyAnUnreachableBlockLeaks) {
  std::vector<std::uint64_t> sizes;
  const Check check{.inspect = [&] {
    for (const Region& leak : findLeaks(false)) sizes.push_back(leak.size);
  }};
  check.run([] {
    void* root =
        allocate(sizeof(Address), alignof(Address), Contents::Zero, Region::Storage::Global);
    store(static_cast<Address*>(root), addressOf(make<int>()));
    static_cast<void>(make<short>());
  });
  EXPECT_EQ(sizes, std::vector<std::uint64_t>{sizeof(short)});
}

TEST(Snapshots, EachRunFindsMemoryAsStartUpLeftIt) {
  const Findings findings = Check().run([] {
    int* counter = make<int>();
    int* block = make<int>();
    for (int round = 1; round <= 8; round++) {
      static_cast<void>(choose(2));
      store(counter, load(counter) + 1);
      require(load(counter) == round);
      release(std::exchange(block, make<int>()));
    }
  });
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.executions, 256);
}

struct Message {
  int flag;
  char data;
  char neighbour;
};

template <Order kOrder>
void send(Message* message) {
  store(&message->data, 1);
  atomicStore(&message->flag, 1, kOrder);
}

void receive(Message* message) {
  store(&message->neighbour, 1);
  if (atomicLoad(&message->flag, Order::Acquire) != 0) require(load(&message->data) == 1);
}

template <Order kOrder>
void passMessage() {
  inParallel<Message, send<kOrder>, receive>(make<Message>());
}

TEST(Races, AReleaseOrdersTheDataAndNeighbouringBytesDoNotRace) {
  const Findings findings = Check().run(passMessage<Order::Release>);
  EXPECT_EQ(findings.verdict, Verdict::Ok);
  EXPECT_EQ(findings.executions, 2);
}

TEST(Races, ARelaxedFlagDoesNot) {
  EXPECT_EQ(verdictOf(passMessage<Order::Relaxed>), Verdict::Race);
}

TEST(Races, AnObserverMayExcuseOne) {
  const Check check{.attach = [](Observers& observers) {
    observers.excusesRace.attach([](ThreadId, Step) { return true; });
  }};
  EXPECT_EQ(check.run(passMessage<Order::Relaxed>).verdict, Verdict::Ok);
}

void readPlainly(int* word) { load(word); }
void writeAtomically(int* word) { atomicStore(word, 1, Order::SeqCst); }

TEST(Races, APlainReadRacesWithAnAtomicWrite) {
  EXPECT_EQ(verdictOf([] { inParallel<int, readPlainly, writeAtomically>(make<int>()); }),
            Verdict::Race);
  EXPECT_EQ(verdictOf([] { inParallel<int, writeAtomically, readPlainly>(make<int>()); }),
            Verdict::Race);
}

using Pair = std::array<int, 2>;

template <int kOwn>
void storeThenLoad(Pair* words) {
  atomicStore(&(*words)[kOwn], 1, Order::Relaxed);
  atomicLoad(&(*words)[1 - kOwn], Order::Relaxed);
}

void bufferStores() { inParallel<Pair, storeThenLoad<0>, storeThenLoad<1>>(make<Pair>()); }

TEST(Atomics, StoreBufferingFollowsTheOrdersThatAnObserverGives) {
  EXPECT_EQ(Check().run(bufferStores).executions, 4);
  const Check stronger{.attach = [](Observers& observers) {
    observers.beforeAtomic.attach([](Action& action, Address) { action.order = Order::SeqCst; });
  }};
  EXPECT_EQ(stronger.run(bufferStores).executions, 3);
}

}  // namespace
}  // namespace heddle::runtime
