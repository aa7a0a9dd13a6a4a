#!/usr/bin/env python3
"""Compare `heddle robust` with counts of executions, on seeded random programs.

Every interleaving is an execution of a weaker model too. So a program is robust exactly when the
full search counts as many executions under that model as under SC. Each program is checked as a
litmus test and as C, where two threads may be symmetric.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ORDERS = {
    "load": ["relaxed", "relaxed", "acquire", "seq_cst"],
    "store": ["relaxed", "relaxed", "release", "seq_cst"],
    "add": ["relaxed", "acq_rel", "seq_cst"],
    "fence": ["acquire", "release", "seq_cst"],
}


@dataclass(frozen=True)
class Step:
    kind: str
    location: str
    order: str
    is_used: bool
    is_guarded: bool  # by the value of the thread's last used load


Program = list[list[Step]]


def generate(chance: random.Random) -> Program:
    def thread() -> list[Step]:
        kinds = chance.choices(list(ORDERS), [5, 5, 1, 1], k=chance.randint(2, 3))
        first = chance.randrange(2)
        return [
            Step(
                kind,
                "xy"[(first + index) % 2],
                f"memory_order_{chance.choice(ORDERS[kind])}",
                is_used=kind != "load" or chance.random() < 0.6,
                is_guarded=chance.random() < 0.15,
            )
            for index, kind in enumerate(kinds)
        ]

    threads = [thread(), thread()]
    return threads + chance.choice([[], [thread()], threads[-1:]])


def body(steps: list[Step], sigil: str) -> str:
    lines = ["int spare = 0;", "int last = 0;", *(f"int r{n} = 0;" for n in range(3))]
    for index, step in enumerate(steps):
        place = sigil + step.location
        load = f"atomic_load_explicit({place}, {step.order})"
        text = {
            "load": f"r{index} = {load}; last = r{index};"
            if step.is_used
            else f"spare = spare + {load};",
            "store": f"atomic_store_explicit({place}, {index + 1}, {step.order});",
            "add": f"atomic_fetch_add_explicit({place}, 4, {step.order});",
            "fence": f"atomic_thread_fence({step.order});",
        }[step.kind]
        lines.append(f"if (last == 0) {{ {text} }}" if step.is_guarded else text)
    return "\n".join(lines)


def as_litmus(program: Program) -> str:
    threads = [
        f"P{index}(atomic_int* x, atomic_int* y) {{\n{body(steps, '')}\n}}"
        for index, steps in enumerate(program)
    ]
    shown = [f"{index}:r{n}=0" for index in range(len(program)) for n in range(3)]
    condition = " /\\ ".join([*shown, "x=0", "y=0"])
    return "\n".join(["C random", "{}", *threads, f"exists ({condition})", ""])


def as_c(program: Program) -> str:
    lines = ["#include <pthread.h>", "#include <stdatomic.h>", "atomic_int x, y;"]
    for index, steps in enumerate(program):
        lines += [f"void* run{index}(void* unused) {{", body(steps, "&")]
        lines += ["if (r0 + r1 + r2 < 0) __builtin_trap();", "return 0;", "}"]
    lines += ["int main(void) {", "pthread_t threads[3];"]
    for index, steps in enumerate(program):
        lines.append(f"pthread_create(&threads[{index}], 0, run{program.index(steps)}, 0);")
    lines += [f"pthread_join(threads[{index}], 0);" for index in range(len(program))]
    return "\n".join([*lines, "}", ""])


class Comparison:
    def __init__(self, heddle: Path, folder: Path) -> None:
        self.heddle = heddle
        self.folder = folder

    def run(self, command: str, suffix: str, program: Program, *options: str) -> dict[str, Any]:
        file = self.folder / f"random{suffix}"
        file.write_text(as_c(program) if suffix == ".c" else as_litmus(program))
        line = [str(self.heddle), command, str(file), "--format=json", "--no-cache", *options]
        answer: dict[str, Any] = json.loads(
            subprocess.run(line, capture_output=True, check=False, timeout=300).stdout
        )
        if answer["verdict"] not in ("ok", "not-robust"):
            sys.exit(f"{file.read_text()}\n{answer}")
        return answer

    def judge(self, program: Program, model: str, with_c: bool) -> str:
        """Names the kind of program, or raises AssertionError."""

        def is_robust(suffix: str, program: Program, *options: str) -> bool:
            answer = self.run("robust", suffix, program, "--model", model, *options)
            return bool(answer["verdict"] == "ok")

        weak = self.run("check", ".litmus", program, "--no-reduce", "--model", model)
        strong = self.run("check", ".litmus", program, "--no-reduce", "--model", "sc")
        expected = weak["executions"] == strong["executions"]
        assert is_robust(".litmus", program) == expected, "the litmus test's verdict is wrong"
        excused = is_robust(".litmus", program, "--observational")
        assert excused or not expected, "--observational reports a robust program"
        assert not excused or weak["states"] == strong["states"], "a weak final state is excused"
        if not excused:
            trimmed = [[step for step in steps if step.is_used] for steps in program]
            assert not is_robust(".litmus", trimmed), "only unused loads are stale"
        if with_c:
            assert is_robust(".c", program) == expected, "the C program's verdict is wrong"
            assert is_robust(".c", program, "--observational") == excused, "C is excused otherwise"
        return "robust" if expected else "observationally robust" if excused else "not robust"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--c-every", type=int, default=3, help="compile only one in so many")
    options = parser.parse_args()
    kinds: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.heddle.resolve(), Path(folder))
        for seed in range(options.count):
            chance = random.Random(seed)
            program, model = generate(chance), chance.choice(["rc11", "ra"])
            try:
                kinds[comparison.judge(program, model, seed % options.c_every == 0)] += 1
            except AssertionError as fault:
                sys.exit(f"seed {seed}, under {model}: {fault}\n{as_litmus(program)}")
    print(dict(kinds))
    return 0 if len(kinds) == 3 else 1  # or the programs prove too little


if __name__ == "__main__":
    sys.exit(main())
