// expect: ok
// args: -DARRIVE=arrive_and_wait
// expect: race
// args: -DARRIVE=arrive_and_drop
// The reader arrives second, and so could learn of the writer's arrival, but only a wait does that.
#include "../support.hpp"

#include <barrier>

int main() {
  std::barrier meeting(3);
  std::atomic<int> turn = 0;
  int data = 0;
  const auto awaitTurn = [&](int mine) {
    while (turn.load(std::memory_order_relaxed) != mine) {
    }
  };
  together(
      [&] {
        data = 1;
        meeting.arrive_and_drop();
        turn.store(1, std::memory_order_relaxed);
      },
      [&] {
        awaitTurn(1);
        meeting.ARRIVE();
        assert(data == 1);
      },
      [&] { meeting.arrive_and_drop(); });
}
