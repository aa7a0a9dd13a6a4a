// expect: assertion
// args: --entry coin
// expect: assertion
// args: --entry die
// expect: assertion
// args: --entry fraction
// expect: assertion
// args: --entry remainderOfEngine
// expect: ok
// args: --entry withinRange
// expect: ok
// args: --entry repeated -DKNOWN_SEED
// An engine with a fresh seed may take any branch. One whose seed is known repeats its sequence.
#include <cassert>
#include <random>

static std::minstd_rand freshEngine() { return std::minstd_rand(std::random_device{}()); }

void coin() {
  std::mt19937 engine(std::random_device{}());
  assert(!std::bernoulli_distribution(1e-4)(engine));
}

void die() {
  auto engine = freshEngine();
  assert(std::uniform_int_distribution<int>(1, 10000)(engine) != 4242);
}

void fraction() {
  auto engine = freshEngine();
  assert(std::uniform_real_distribution<double>(0, 100)(engine) < 99.99);
}

void remainderOfEngine() { assert(freshEngine()() % 10000 != 7); }

void withinRange() {
  auto engine = freshEngine();
  const int number = std::uniform_int_distribution<int>(-50, 50)(engine);
  assert(number >= -50 && number <= 50 && number != 77);
}

#ifdef KNOWN_SEED
void repeated() {
  const unsigned seed = std::random_device{}();
  std::minstd_rand first(seed), second(seed);
  std::bernoulli_distribution toss(0.5);
  assert(toss(first) == toss(second));
}
#endif
