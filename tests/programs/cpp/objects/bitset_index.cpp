// expect: ok
// args: -DINDEX=3
// expect: out-of-bounds
// args: -DINDEX=4
// The bit lies within the set's one word.
#include <bitset>

int main() {
  std::bitset<4> flags;
  flags[INDEX] = true;
}
