#!/usr/bin/env python3
"""Compare the outcomes that Heddle finds with those of a plain search of states.

The random programs wait on a condition variable, or compare pointers to freed blocks. The plain
search lets any waiter wake at any moment and any allocation get any freed address, with none of
Heddle's cuts. Heddle must find no other outcome, and each that needs such a choice.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

Outcome = tuple[int, ...]
MOST_OUTCOMES_TRIED = 4


@dataclass(frozen=True)
class Step:
    """`value` is a constant, and `slot` the result or the pointer that the step sets or uses."""

    kind: str
    slot: int = 0
    value: int = 0


Program = list[list[Step]]

C_OF_STEP = {
    "lock": "pthread_mutex_lock(&mutex);",
    "unlock": "pthread_mutex_unlock(&mutex);",
    "signal": "pthread_cond_signal(&changed);",
    "broadcast": "pthread_cond_broadcast(&changed);",
    "add": "x += {value};",
    "finish": "done = 1;",
    "record": "results[{slot}] = 2 * x + done;",
    "sample": "own = x;",
    "await": "while (x < {value} && !done) WAIT;",
    "await change": "while (x == own && !done) WAIT;",
    "wait first": "if (!done) do WAIT; while (x < {value} && !done);",
    "wait once": "if (x < {value} && !done) WAIT;",
    "allocate": "own = (intptr_t)malloc(8);",
    "exchange": "{{ intptr_t old = x; x = own; own = old; }}",
    "free": "free((void *)own);",
    "remember": "seen = x;",
    "compare": "results[{slot}] = seen == x;",
}


def random_waits(rng: random.Random) -> Program:
    program: Program = []
    slot = 0
    for _ in range(rng.choice([1, 1, 2])):
        wait = rng.choice(["await", "await", "await change", "wait first", "wait once"])
        before = [Step("add", value=1)] * (rng.random() < 0.3)
        before += [Step("sample")] * (wait == "await change")
        after = [Step("record", slot)] + [Step("add", value=-1)] * (rng.random() < 0.4)
        program.append(
            [Step("lock"), *before, Step(wait, value=rng.randint(1, 2)), *after, Step("unlock")]
        )
        slot += 1
    producer: list[Step] = []
    for _ in range(rng.randint(1, 3)):
        section = [Step("lock"), Step("add", value=rng.choice([1, 1, -1])), Step("unlock")]
        if rng.random() < 0.4:
            section.insert(1, Step("record", slot))
            slot += 1
        if rng.random() < 0.6:
            section.insert(
                len(section) - rng.randint(0, 1), Step(rng.choice(["signal", "broadcast"]))
            )
        producer += section
    return [*program, [*producer, Step("lock"), Step("finish"), Step("broadcast"), Step("unlock")]]


def random_pointers(rng: random.Random) -> Program:
    def locked(step: Step) -> list[Step]:
        return [Step("lock"), step, Step("unlock")]

    def replacement() -> list[Step]:
        return [Step("allocate"), *locked(Step("exchange")), Step("free")]

    rounds = rng.choice([[3], [4], [1, 2], [2, 1], [2, 2], [1, 1, 1]])
    program = [[step for _ in range(count) for step in replacement()] for count in rounds]
    observer = locked(Step("remember"))
    for slot in range(rng.randint(1, 3)):
        observer += locked(Step("compare", slot))
    program.insert(rng.randint(0, len(program)), observer)
    return program


@dataclass(frozen=True)
class Thread:
    position: int = 0
    own: int = 0
    seen: int = 0
    phase: str = "running"  # or "asleep", or "woken" and in need of the mutex


@dataclass(frozen=True)
class State:
    threads: tuple[Thread, ...]
    results: Outcome
    x: int = 0
    done: bool = False
    is_locked: bool = False
    freed: frozenset[int] = frozenset()

    def with_thread(self, index: int, thread: Thread) -> "State":
        return replace(self, threads=(*self.threads[:index], thread, *self.threads[index + 1 :]))

    def with_result(self, slot: int, value: int) -> "State":
        return replace(self, results=(*self.results[:slot], value, *self.results[slot + 1 :]))

    def waking(self, indices: list[int]) -> "State":
        state = self
        for index in indices:
            state = state.with_thread(index, replace(self.threads[index], phase="woken"))
        return state


def wait_step(state: State, index: int, step: Step) -> State:
    thread = state.threads[index]
    has_waited = thread.phase == "woken"
    is_over = state.x != thread.own if step.kind == "await change" else state.x >= step.value
    if step.kind == "wait first" and not has_waited:
        is_over = False
    if is_over or state.done or (step.kind == "wait once" and has_waited):
        passed = replace(thread, position=thread.position + 1, phase="running")
        return replace(state, is_locked=True).with_thread(index, passed)
    return replace(state, is_locked=False).with_thread(index, replace(thread, phase="asleep"))


def successors(state: State, index: int, step: Step, chooses: bool) -> Iterator[State]:
    thread = state.threads[index]
    if thread.phase == "asleep":
        if chooses:
            yield state.waking([index])
        return
    if state.is_locked and (step.kind == "lock" or thread.phase == "woken"):
        return
    if "wait" in step.kind:
        yield wait_step(state, index, step)
        return
    thread = replace(thread, position=thread.position + 1)
    state = state.with_thread(index, thread)
    asleep = [each for each, other in enumerate(state.threads) if other.phase == "asleep"]
    match step.kind:
        case "lock" | "unlock":
            yield replace(state, is_locked=step.kind == "lock")
        case "signal" if asleep:
            yield from (state.waking([each]) for each in asleep)
        case "signal" | "broadcast":
            yield state.waking(asleep)
        case "add":
            yield replace(state, x=state.x + step.value)
        case "finish":
            yield replace(state, done=True)
        case "record":
            yield state.with_result(step.slot, 2 * state.x + state.done)
        case "sample":
            yield state.with_thread(index, replace(thread, own=state.x))
        case "allocate":
            for address in [100 * index + thread.position, *(state.freed if chooses else [])]:
                taken = replace(state, freed=state.freed - {address})
                yield taken.with_thread(index, replace(thread, own=address))
        case "exchange":
            yield replace(state, x=thread.own).with_thread(index, replace(thread, own=state.x))
        case "free":
            yield replace(state, freed=(state.freed | {thread.own}) - {0})
        case "remember":
            yield state.with_thread(index, replace(thread, seen=state.x))
        case "compare":
            yield state.with_result(step.slot, int(thread.seen == state.x))


def count_results(program: Program) -> int:
    return sum(step.kind in ("record", "compare") for steps in program for step in steps)


def outcomes_of(program: Program, chooses: bool) -> set[Outcome]:
    pending = [State((Thread(),) * len(program), (0,) * count_results(program))]
    seen = set(pending)
    outcomes: set[Outcome] = set()
    while pending:
        state = pending.pop()
        left = [
            (index, steps[state.threads[index].position])
            for index, steps in enumerate(program)
            if state.threads[index].position < len(steps)
        ]
        if not left:
            outcomes.add(state.results)
        for index, step in left:
            new = set(successors(state, index, step, chooses)) - seen
            seen |= new
            pending += new
    return outcomes


def to_c(program: Program, allowed: set[Outcome]) -> str:
    lines = [f"#include <{name}.h>" for name in ("assert", "pthread", "stdint", "stdlib")]
    lines += [
        "#define WAIT pthread_cond_wait(&changed, &mutex)",
        "pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;",
        "pthread_cond_t changed = PTHREAD_COND_INITIALIZER;",
        f"intptr_t x, done, results[{count_results(program)}];",
    ]
    for index, steps in enumerate(program):
        lines += [f"void *thread{index}(void *unused) {{", "  intptr_t own = 0, seen = 0;"]
        lines += ["  " + C_OF_STEP[step.kind].format(**vars(step)) for step in steps]
        lines += ["  return unused;", "}"]
    lines += ["int main(void) {", f"  pthread_t threads[{len(program)}];"]
    lines += [f"  pthread_create(&threads[{i}], 0, thread{i}, 0);" for i in range(len(program))]
    lines += [f"  pthread_join(threads[{i}], 0);" for i in range(len(program))]
    tests = [
        " && ".join(f"results[{slot}] == {value}" for slot, value in enumerate(outcome))
        for outcome in sorted(allowed)
    ]
    return "\n".join([*lines, f"  assert({' || '.join(f'({test})' for test in tests)});", "}", ""])


def verdict_of(heddle: Path, source: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "program.c")
        file.write_text(source)
        options = ["--format", "json", "--no-fix", "--no-cache", "--no-other-inputs", "-j", "1"]
        run = subprocess.run([heddle, "check", file, *options], capture_output=True, check=False)
    return str(json.loads(run.stdout)["verdict"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("--count", type=int, default=30, help="programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    options = parser.parse_args()

    needed = disagreements = 0
    for seed in range(options.seed, options.seed + options.count):
        rng = random.Random(seed)
        program = random_pointers(rng) if seed % 3 == 2 else random_waits(rng)
        outcomes = outcomes_of(program, chooses=True)
        rare = sorted(outcomes - outcomes_of(program, chooses=False))
        rare = rng.sample(rare, min(len(rare), MOST_OUTCOMES_TRIED))
        needed += len(rare)
        questions = [(outcomes, "ok"), *((outcomes - {each}, "assertion") for each in rare)]
        for allowed, wanted in questions:
            source = to_c(program, allowed)
            if (verdict := verdict_of(options.heddle, source)) != wanted:
                disagreements += 1
                print(f"seed {seed}: {verdict}, expected {wanted}\n{source}")
    print(f"{options.count} programs, {needed} outcomes by choice, {disagreements} disagreements")
    return 1 if disagreements or not needed else 0


if __name__ == "__main__":
    sys.exit(main())
