#!/usr/bin/env python3
"""Compare the outcomes that Heddle finds with those of a plain search of states, with a clock.

The random programs read the clock, sleep, exchange stamps, compare times and poll until deadlines.
The plain search has one global clock of whole seconds, which may tick between any two steps, and it
runs each loop round by round. Heddle must reach exactly the same outcomes.
"""

import argparse
import json
import operator
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROGRAMS_PER_FILE = 20
INCOMPLETE = 3
TESTS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "<=": operator.le}


@dataclass(frozen=True)
class Step:
    """Each thread has two times, of which `own` names one. `slot` names a result."""

    kind: str
    own: int = 0
    value: int = 0
    slot: int = 0
    test: str = "<"


Program = list[list[Step]]

C_OF_STEP = {
    "read": "t[{own}] = now();",
    "sleep": "sleep({value});",
    "sleep until": "sleepUntil(t[{own}] + {value});",
    "swap": "t[{own}] = swap(t[{own}]);",
    "swap atomic": "t[{own}] = atomic_exchange_explicit(&beat, t[{own}], memory_order_relaxed);",
    "raise": "setFlag(1);",
    "compare": "if (t[{own}] - t[1 - {own}] {test} {value}) results[{slot}] = 1;",
    "parity": "if ((t[0] + t[1]) % 2) results[{slot}] = 1;",
    "poll": "while (!setFlag(0)) if (now() - t[{own}] > {value}) {{ results[{slot}] = 1; break; }}",
    "poll last": "while (!setFlag(0) && t[{own}] - t[1 - {own}] < {value}) t[{own}] = now();",
}

PREAMBLE = """
#include <assert.h>
#include <heddle/heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
static pthread_mutex_t stampLock = PTHREAD_MUTEX_INITIALIZER, flagLock = PTHREAD_MUTEX_INITIALIZER;
static long start, stamp, flag, form, results[8];
static atomic_long beat;
static long now(void) {
  struct timespec t;
  if (form == 0) return time(NULL);
  clock_gettime(CLOCK_REALTIME, &t);
  return form == 1 ? t.tv_sec : (t.tv_sec * 1000 + t.tv_nsec / 1000000) / 1000;
}
static void sleepUntil(long second) {
  clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){second}, NULL);
}
static long swap(long own) {
  pthread_mutex_lock(&stampLock);
  long old = stamp;
  stamp = own;
  pthread_mutex_unlock(&stampLock);
  return old;
}
static long setFlag(long value) {
  pthread_mutex_lock(&flagLock);
  long old = flag;
  if (value) flag = 1;
  pthread_mutex_unlock(&flagLock);
  return old;
}
static long run(long clockForm, void *(*first)(void *), void *(*second)(void *)) {
  form = clockForm;
  beat = stamp = start = now();
  pthread_t other;
  pthread_create(&other, NULL, second, NULL);
  first(NULL);
  pthread_join(other, NULL);
  long outcome = 0;
  for (int i = 0; i < 8; i++) outcome |= results[i] << i;
  return outcome;
}
"""


def random_program(rng: random.Random) -> Program:
    kinds = [*C_OF_STEP, "read", "read", "compare", "swap", "raise"]
    program: Program = []
    slot = 0
    for _ in range(2):
        thread = []
        for kind in ["read", *rng.choices(kinds, k=rng.randint(1, 3)), "compare"]:
            value = rng.randint(0, 2)
            thread.append(Step(kind, rng.randint(0, 1), value, slot, rng.choice([*TESTS])))
            slot += kind in ("compare", "parity", "poll")
        program.append(thread)
    return program


# A thread is its step, its place within that, its two times, and the time at which it wakes.
Thread = tuple[int, int, tuple[int, ...], int]
Shared = tuple[int, int, int, int]  # the stamp, the atomic stamp, the flag and the results


def advance(step: Step, thread: Thread, shared: Shared, clock: int) -> tuple[Thread, Shared]:
    index, place, old_times, wakes = thread
    times = list(old_times)
    stamp, beat, flag, results = shared
    own, other = times[step.own], times[1 - step.own]
    is_done, holds = True, False
    if step.kind == "read":
        times[step.own] = clock
    elif step.kind in ("sleep", "sleep until"):
        wakes = step.value + (clock if step.kind == "sleep" else own)
    elif step.kind == "swap":
        times[step.own], stamp = stamp, own
    elif step.kind == "swap atomic":
        times[step.own], beat = beat, own
    elif step.kind == "raise":
        flag = 1
    elif step.kind == "compare":
        holds = TESTS[step.test](own - other, step.value)
    elif step.kind == "parity":
        holds = (own + other) % 2 == 1
    elif place == 0:
        is_done = flag == 1 or (step.kind == "poll last" and own - other >= step.value)
    elif step.kind == "poll":
        is_done = holds = clock - own > step.value
    else:
        times[step.own], is_done = clock, False
    position = (index + 1, 0) if is_done else (index, 1 - place)
    return (*position, tuple(times), wakes), (stamp, beat, flag, results | holds << step.slot)


def outcomes_of(program: Program) -> set[int]:
    """No outcome needs more time than all thresholds together, with a second to pass each."""
    last = sum(step.value + 1 for thread in program for step in thread if step.kind != "read")
    State = tuple[tuple[Thread, ...], Shared, int]

    def successors(state: State) -> Iterator[State]:
        threads, shared, clock = state
        for number, thread in enumerate(threads):
            if thread[0] < len(program[number]) and thread[3] <= clock:
                moved, changed = advance(program[number][thread[0]], thread, shared, clock)
                moved = (*moved[:3], moved[3] if moved[3] > clock else 0)
                yield (*threads[:number], moved, *threads[number + 1 :]), changed, clock
        if clock < last:
            yield threads, shared, clock + 1

    pending: list[State] = [(tuple((0, 0, (0, 0), 0) for _ in program), (0, 0, 0, 0), 0)]
    seen = set(pending)
    outcomes = set()
    while pending:
        state = pending.pop()
        if all(thread[0] == len(steps) for thread, steps in zip(state[0], program, strict=True)):
            outcomes.add(state[1][3])
            continue
        fresh = set(successors(state)) - seen
        seen |= fresh
        pending += fresh
    return outcomes


def source_of(seeds: range) -> str:
    """Any other outcome fails an assertion, and one that is never reached is a missed goal."""
    text, cases = PREAMBLE, ""
    for case, seed in enumerate(seeds):
        program = random_program(random.Random(seed))
        for number, thread in enumerate(program):
            text += (
                f"static void *p{seed}_{number}(void *arg) {{\n  long t[2] = {{start, start}};\n"
            )
            text += "".join(f"  {C_OF_STEP[step.kind].format(**vars(step))}\n" for step in thread)
            text += "  return arg;\n}\n"
        cases += f"  case {case}:\n    switch (run({seed % 3}, p{seed}_0, p{seed}_1)) {{\n"
        for outcome in sorted(outcomes_of(program)):
            cases += (
                f'    case {outcome}: heddle_reachable("{outcome} of seed {seed}"); return 0;\n'
            )
        cases += f'    default: assert(!"another outcome of seed {seed}");\n    }}\n'
    return f"{text}int main(void) {{\n  switch (heddle_choose({len(seeds)})) {{\n{cases}  }}\n}}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heddle", default="build/bin/heddle")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--print", action="store_true", help="only print the C source")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    if options.print:
        print(source_of(seeds))
        return 0
    failures = undecided = 0
    with tempfile.TemporaryDirectory() as folder:
        for first in range(0, len(seeds), PROGRAMS_PER_FILE):
            batch = seeds[first : first + PROGRAMS_PER_FILE]
            Path(folder, "timed.c").write_text(source_of(batch))
            command = [str(Path(options.heddle).resolve()), "check", "timed.c", "-j", "1"]
            command += ["--format", "json", "--no-cache", "--model", "rc11"]
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if run.returncode != 0:
                findings = json.loads(run.stdout)["findings"]
                print(f"seeds from {batch[0]}: {[finding['message'] for finding in findings]}")
                undecided += run.returncode == INCOMPLETE
                failures += run.returncode != INCOMPLETE
    print(f"{len(seeds)} programs, {failures} files differ, {undecided} are incomplete")
    # The solver gives up on a few contradictions between a parity and a difference.
    return 1 if failures or 5 * undecided * PROGRAMS_PER_FILE > len(seeds) else 0


if __name__ == "__main__":
    sys.exit(main())
