// A pointer into a short string goes stale when the text moves to the heap, though the string's own
// bytes are still live.
// expect: ok
// args: -DMORE=4
// expect: out-of-bounds
// args: -DMORE=40
// expect: out-of-bounds
// args: -DMORE=40 -DONE_CHARACTER
#include <iostream>
#include <string>

int main() {
  std::string text = "abc";
  const char* old = text.c_str();
  text.append(MORE, 'x');
#ifdef ONE_CHARACTER
  std::cout << old[1];
#else
  std::cout << old;
#endif
  std::cout << text.c_str();
}
