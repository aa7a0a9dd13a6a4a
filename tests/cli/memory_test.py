"""The cap on memory, for each kind of search that the command makes."""

import math
import shlex
import unittest
from pathlib import Path

from cli_test import CommandTest

# 8! executions, of which one, far from either end of the search, fills 64 MiB.
GROWS_LATE = """
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
_Atomic int next;
intptr_t holder[8];
void *draw(void *name) { holder[next++] = (intptr_t)name; return 0; }
int main(void) {
  pthread_t threads[8];
  for (intptr_t i = 0; i < 8; i++) pthread_create(&threads[i], 0, draw, (void *)i);
  for (int i = 0; i < 8; i++) pthread_join(threads[i], 0);
  for (int i = 0; i < 8; i++)
    if (holder[i] != (i + 4) % 8) return 0;
  for (int i = 0; i < 64; i++) memset(malloc(1 << 20), 1, 1 << 20);
}
"""
# The loop would reach the limit of one thread's heap, at 1 GiB.
GROWS_IN_ONE_RUN = """
#include <stdlib.h>
#include <string.h>
int main(void) {
  for (;;) memset(malloc(1 << 16), 1, 1 << 16);
}
"""


def causes(most: int) -> list[str]:
    return [f"the search reached its memory limit of {most} MiB (--max-memory)"]


class Memory(CommandTest):
    def stops(self, most: int, *arguments: str) -> list[str]:
        """Returns the remarks."""
        answer = self.answer(*arguments, "--max-memory", str(most), code=3)
        self.assertEqual([finding["message"] for finding in answer["findings"]], causes(most))
        return list(answer.get("remarks", []))

    def test_the_work_is_saved_unasked(self) -> None:
        program = self.write("late.c", GROWS_LATE)
        for workers in ("1", "2"):
            with self.subTest(workers):
                (remark,) = self.stops(60, program, "-j", workers)
                option, file = shlex.split(remark.partition("to go on, add")[2])
                self.assertEqual(Path(file).parent, self.scratch)
                answer = self.answer(program, option, file, code=0)
                self.assertEqual(answer["executions"], math.factorial(8))
                self.assertFalse(Path(file).exists())

    def test_a_resume_file_takes_the_work(self) -> None:
        program = self.write("late.c", GROWS_LATE)
        (remark,) = self.stops(60, program, "--resume", "left")
        self.assertIn("saved in", remark)
        self.assertTrue((self.folder / "left").exists())

    def test_one_run_is_stopped(self) -> None:
        self.stops(60, self.write("run.c", GROWS_IN_ONE_RUN))

    def test_litmus_tests(self) -> None:
        store = "(atomic_int* x) {{ atomic_store_explicit(x, {}, memory_order_relaxed); }}"
        threads = "".join(f"P{index} {store.format(index)}\n" for index in range(7))
        test = self.write("stores.litmus", f"C stores\n{{}}\n{threads}exists (x=1)\n")
        self.stops(1, test)
        self.assertEqual(self.answer(test, code=0)["executions"], math.factorial(7))


if __name__ == "__main__":
    unittest.main()
