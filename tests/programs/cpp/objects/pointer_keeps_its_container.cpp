// expect: ok
// args: --entry correctUses
// expect: out-of-bounds
// args: --entry rowIsLeft
// says: index 2 is out of bounds for an array of 2 elements
// expect: out-of-bounds
// args: --entry memberIsFilled
// expect: out-of-bounds
// args: --entry stringIsCleared
// says: a pointer into a `std::string` is used past its size
// expect: out-of-bounds
// args: --entry stringIsOnlyReserved
// says: a block of bytes is written past the end of a `std::string`
// The bytes past these ends are live, so no red zone guards them.
#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <string>

std::array<std::array<int, 2>, 2> grid;
struct {
  std::array<int, 3> slots;
  int count;
} table;
int two = 2;

void correctUses() {
  for (auto& row : grid) std::fill(row.begin(), row.end(), 1);
  std::reverse(grid.begin(), grid.end());
  std::sort(table.slots.begin(), table.slots.end());
  std::copy_backward(grid[1].begin(), grid[1].end(), table.slots.end());

  std::string text;
  text.reserve(40);
  const char* kept = text.data();
  text.append(30, 'a');
  assert(kept[29] == 'a' && kept[30] == 0);
  const std::string heir = std::move(text);
  assert(kept[29] == 'a');
  text.assign(3, ' ');
  std::memcpy(&text[0], "abc", text.size() + 1);
  std::reverse(text.begin(), text.end());
  assert(std::strcmp(text.c_str(), "cba") == 0);
}

void rowIsLeft() {
  for (auto cell = grid[0].begin(); cell <= grid[0].begin() + two; ++cell) *cell = 1;
}

void memberIsFilled() { std::fill_n(table.slots.data(), 2 * two, 7); }

void stringIsCleared() {
  std::string text(40, 'a');
  const char* kept = text.data();
  text.clear();
  assert(kept[39] == 'a');
}

void stringIsOnlyReserved() {
  std::string text;
  text.reserve(40);
  std::memcpy(text.data(), "abcd", 2 * two);
}
