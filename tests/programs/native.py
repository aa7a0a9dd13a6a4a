#!/usr/bin/env python3
"""Run programs natively too, and fail if Heddle did not explore an outcome that really happened.

A program's outcome is the one line that it gives to `outcome` at its end: see outcome.h and
rust/parts/outcome.rs. Natively that prints the line. Under Heddle it fails the execution if the
line is the one in the variable SOUGHT_OUTCOME, so a verdict of `ok` means that it was not explored.

The programs have the opening comments that run.py describes. Those cases that expect `ok` are run,
with the -D options among their arguments.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from run import Case, cases_in, programs_in, text_of

FOUND = "this is the outcome that is sought"
COMPILERS = {
    ".c": ["cc", "-pthread"],
    ".cpp": ["c++", "-std=c++20", "-pthread"],
    ".rs": ["rustc", "--edition", "2021"],
}


def native_outcomes(case: Case, scratch: Path, runs: int, seconds: float) -> set[str]:
    program = scratch / "native"
    definitions = [argument for argument in case.arguments if argument.startswith("-D")]
    sources = [str(case.file), *case.sources]
    subprocess.run(
        [*COMPILERS[case.file.suffix], *definitions, *sources, "-o", str(program)], check=True
    )
    outcomes: set[str] = set()
    for _ in range(runs):
        run = subprocess.run(
            [program], input="", capture_output=True, text=True, timeout=seconds, check=True
        )
        lines = [line for line in run.stdout.splitlines() if line.startswith("outcome: ")]
        if len(lines) != 1:
            raise ValueError(f"a native run gave {len(lines)} outcomes")
        outcomes.add(lines[0].removeprefix("outcome: "))
    return outcomes


def faults(case: Case, heddle: Path, runs: int, seconds: float) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for outcome in sorted(native_outcomes(case, Path(scratch), runs, seconds)):
                search = subprocess.run(
                    [heddle, *case.command("check")],
                    cwd=scratch,
                    env={**os.environ, "SOUGHT_OUTCOME": outcome},
                    capture_output=True,
                    timeout=seconds,
                    check=False,
                )
                answer = json.loads(search.stdout)
                if FOUND not in text_of(answer["findings"]):
                    yield f"`{outcome}` was not explored (the verdict is {answer['verdict']})"
        except (subprocess.SubprocessError, ValueError) as error:
            yield str(error)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("--runs", type=int, default=25, help="native runs of each case")
    parser.add_argument("--seconds", type=float, default=300, help="when to give up on a hung run")
    options = parser.parse_args()

    files = [file for path in options.paths for file in programs_in(path.resolve())]
    cases = [
        case
        for file in files
        for case in cases_in(file)
        if case.verdict == "ok" and "--no-reduce" not in case.arguments
    ]
    if not cases:
        sys.exit("no programs found")
    passed = 0
    for case in cases:
        found = list(faults(case, options.heddle.resolve(), options.runs, options.seconds))
        for fault in found:
            print(f"FAILED {case.file} {' '.join(case.arguments)}\n  {fault}", flush=True)
        passed += not found
    print(f"{passed} of {len(cases)} cases passed")
    return 0 if passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
