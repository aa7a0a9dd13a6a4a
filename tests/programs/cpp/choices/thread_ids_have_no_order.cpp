// expect: assertion
// args: '-DCLAIM=first.get_id()<second.get_id()'
// expect: assertion
// args: '-DCLAIM=std::this_thread::get_id()<first.get_id()'
// expect: ok
// args: '-DCLAIM=(first.get_id()<second.get_id())!=(second.get_id()<first.get_id())'
// omits: address
// glibc gives later threads lower identifiers.
#include <cassert>
#include <thread>

int main() {
  std::thread first([] {}), second([] {});
  assert(CLAIM);
  first.join();
  second.join();
}
