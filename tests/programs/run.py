#!/usr/bin/env python3
"""Run `heddle check` on programs and compare its answers with their opening comments.

Each `expect` line starts a case, so one file can hold a program and its broken variants:

    // expect: ok          the verdict
    // executions: 24      the count, in a second run with --no-reduce
    // reduced: 6          the count in the first run
    // expect: race
    // args: -DNO_LOCK     more arguments
    // with: parts/log.c   more sources; folders named `parts` hold no cases
    // races: parts/ok     the file for --races
    // says: counter       text that the answer must contain; may be repeated
    // omits: starting     text that it must not contain; may be repeated

With --native, the cases that expect `ok` run natively instead, with the -D options among their
arguments. One fails if Heddle does not explore an outcome that it had. A program gives its outcome
to outcome.h or rust/parts/outcome.rs, which print it. Under Heddle they fail the execution if it is
the one in the variable SOUGHT_OUTCOME.
"""

import argparse
import itertools
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

SUFFIXES = {".c", ".cpp", ".rs"}
EXIT_CODES = {"ok": 0, "error": 2, "incomplete": 3, "unsupported": 4}
BUG_EXIT_CODE = 1
HEADER_LINE = re.compile(r"// ([a-z]+): (.*)")

NATIVE_RUNS = 25
FOUND = "this is the outcome that is sought"
COMPILERS = {
    ".c": ["cc", "-pthread"],
    ".cpp": ["c++", "-std=c++20", "-pthread"],
    ".rs": ["rustc", "--edition", "2021"],
}


@dataclass
class Case:
    file: Path
    verdict: str
    executions: int | None = None
    reduced: int | None = None
    sources: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    says: list[str] = field(default_factory=list)
    omits: list[str] = field(default_factory=list)

    def add(self, key: str, value: str) -> None:
        match key:
            case "executions":
                self.executions = int(value)
            case "reduced":
                self.reduced = int(value)
            case "with":
                self.sources += [str(self.file.parent / name) for name in value.split()]
            case "args":
                self.arguments += shlex.split(value)
            case "races":
                self.arguments[:0] = ["--races", str(self.file.parent / value)]
            case "says":
                self.says.append(value)
            case "omits":
                self.omits.append(value)
            case _:
                sys.exit(f"{self.file}: unknown key `{key}`")

    def command(self, name: str) -> list[str]:
        return [name, str(self.file), *self.sources, "--format", "json", *self.arguments]

    def expected_exit_code(self) -> int:
        if self.verdict == "incomplete" and "--allow-incomplete" in self.arguments:
            return 0
        return EXIT_CODES.get(self.verdict, BUG_EXIT_CODE)


def cases_in(file: Path) -> Iterator[Case]:
    lines = file.read_text().splitlines()
    header = [
        (entry[1], entry[2])
        for line in itertools.takewhile(lambda line: line.startswith("//"), lines)
        if (entry := HEADER_LINE.fullmatch(line))
    ]
    if not header or header[0][0] != "expect":
        sys.exit(f"{file}: the opening comment must begin with `// expect: VERDICT`")
    cases: list[Case] = []
    for key, value in header:
        if key == "expect":
            cases.append(Case(file, value))
        else:
            cases[-1].add(key, value)
    for case in cases:
        yield replace(case, executions=case.reduced)
        if case.executions is not None:
            yield replace(case, arguments=["--no-reduce", *case.arguments])


def programs_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix in SUFFIXES)


def text_of(value: object) -> str:
    """Every string and number in a JSON value, unescaped."""
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(text_of, value)) if isinstance(value, list) else str(value)


def mismatches(case: Case, output: str, exit_code: int) -> Iterator[str]:
    try:
        answer = json.loads(output)
    except ValueError:
        yield f"no JSON on standard output (exit code {exit_code})"
        return
    if answer["verdict"] != case.verdict:
        yield f"verdict is {answer['verdict']}, expected {case.verdict}"
        return
    if exit_code != case.expected_exit_code():
        yield f"exit code is {exit_code}, expected {case.expected_exit_code()}"
    if case.executions not in (None, answer["executions"]):
        yield f"{answer['executions']} executions, expected {case.executions}"
    text = text_of(answer)
    yield from (f"does not say {wanted!r}" for wanted in case.says if wanted not in text)
    yield from (f"says {unwanted!r}" for unwanted in case.omits if unwanted in text)


def check(case: Case, heddle: Path, name: str, seconds: float) -> bool:
    command = [str(heddle), *case.command(name)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(
            command,
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as run,
    ):
        try:
            output, errors = run.communicate(timeout=seconds)
            faults = list(mismatches(case, output, run.returncode))
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            faults, errors = [f"no answer in {seconds:g} s"], ""
    if faults:
        print(f"FAILED {shlex.join(command)}\n  {'; '.join(faults)}\n{errors}", end="", flush=True)
    return not faults


def native_outcomes(case: Case, scratch: Path, seconds: float) -> set[str]:
    program = scratch / "native"
    definitions = [argument for argument in case.arguments if argument.startswith("-D")]
    sources = [str(case.file), *case.sources]
    subprocess.run(
        [*COMPILERS[case.file.suffix], *definitions, *sources, "-o", str(program)], check=True
    )
    outcomes: set[str] = set()
    for _ in range(NATIVE_RUNS):
        run = subprocess.run(
            [program], input="", capture_output=True, text=True, timeout=seconds, check=True
        )
        lines = [line for line in run.stdout.splitlines() if line.startswith("outcome: ")]
        if len(lines) != 1:
            raise ValueError(f"a native run gave {len(lines)} outcomes")
        outcomes.add(lines[0].removeprefix("outcome: "))
    return outcomes


def unexplored(case: Case, heddle: Path, seconds: float) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for outcome in sorted(native_outcomes(case, Path(scratch), seconds)):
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


def compare(case: Case, heddle: Path, seconds: float) -> bool:
    faults = list(unexplored(case, heddle, seconds))
    for fault in faults:
        print(f"FAILED {shlex.join(case.command('check'))}\n  {fault}", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("--seconds", type=float, default=300, help="when to give up on a hung case")
    parser.add_argument("--command", default="check", help="another command that takes programs")
    parser.add_argument("--native", action="store_true", help="compare with native runs")
    options = parser.parse_args()
    if not options.heddle.is_file():
        sys.exit(f"{options.heddle} is not built")

    files = [file for path in options.paths for file in programs_in(path.resolve())]
    cases = [case for file in files for case in cases_in(file)]
    if options.native:
        cases = [one for one in cases if one.verdict == "ok" and "--no-reduce" not in one.arguments]
    if not cases:
        sys.exit("no programs found")
    heddle = options.heddle.resolve()
    if options.native:
        passed = sum(compare(case, heddle, options.seconds) for case in cases)
    else:
        passed = sum(check(case, heddle, options.command, options.seconds) for case in cases)
    print(f"{passed} of {len(cases)} cases passed")
    return 0 if passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
