// expect: ok
// expect: assertion
// args: -DFAULT=permit.release()
// says: above its max()
// says: --allow lock-misuse
// expect: ok
// args: -DFAULT=permit.release() --allow lock-misuse
// expect: assertion
// args: -DFAULT=done.count_down()
// says: below 0
// expect: assertion
// args: -DFAULT=meeting.arrive_and_wait()
// says: does not expect
#include <barrier>
#include <latch>
#include <semaphore>

constinit std::binary_semaphore permit(0);
constinit std::latch done(2);

int main() {
  std::barrier meeting(2);
  meeting.wait(meeting.arrive(2));
  meeting.arrive_and_drop();
  meeting.arrive_and_drop();
  permit.release();
  done.arrive_and_wait(2);
#ifdef FAULT
  FAULT;
#endif
}
