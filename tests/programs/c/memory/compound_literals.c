// A compound literal lasts until the end of its block.
// expect: ok
// expect: use-after-free
// args: -DAFTER_BLOCK
// expect: use-after-free
// args: -DNEXT_ROUND
// expect: ok
// args: -DAFTER_BLOCK --allow local-scope
#include <assert.h>

struct point {
  int x, y, z[4];
};

static int sum(const struct point* point) { return point->x + point->y; }
static struct point make(int x) { return (struct point){x, 1}; }

int main(int count, char** arguments) {
  const int* outer = count > 0 ? (int[]){7} : (int[]){8};
  const int* kept = outer;
  for (int round = 0; round < 3; round++) {
#ifdef NEXT_ROUND
    assert(*kept >= 0);
#endif
    kept = (int[]){round, 2};
    if (round == 1) continue;
    for (int inner = 0; inner < 2; inner++) {
      assert(sum(&(struct point){kept[0], inner}) == round + inner);
    }
    assert(make(round).z[0] == 0 && kept[1] == 2);
    assert(({ make(round); }).x == round);
  }
#ifdef AFTER_BLOCK
  assert(kept[1] == 2);
#endif
  assert(*outer == 7);
}
