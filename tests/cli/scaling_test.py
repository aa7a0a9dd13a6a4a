"""Workers, resuming, MPI, shards and partial answers. The variable HEDDLE names the executable."""

import json
import math
import os
import pty
import resource
import signal
import subprocess
import time
import unittest
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cli_test import HEDDLE, LITMUS, CommandTest

PROGRAMS = Path(__file__).resolve().parent / "programs"
DRAWS = str(PROGRAMS / "draws.c")
NEEDLE = str(PROGRAMS / "needle.c")
HUGE = (DRAWS, "-DN=20")

# Each is what only few executions show, with the exit code that it leads to.
RARITIES = [
    (["-DNOTES"], 0),
    (["-DNOTES", "-DMISSED"], 1),
    (["-DBUGS"], 1),
    (["-DLOOP", "--unroll", "3"], 3),
    (["-DREFINEMENT"], 0),
]

Answer = dict[str, Any]


def essence(answer: Answer) -> tuple[Any, ...]:
    findings = {(finding["message"], str(finding["story"])) for finding in answer["findings"]}
    assumptions = {assumption["text"] for assumption in answer["assumptions"]}
    return answer["verdict"], answer["executions"], answer["blocked"], findings, assumptions


def messages(answer: Answer) -> str:
    return "\n".join(finding["message"] for finding in answer["findings"])


def children(process: int) -> list[int]:
    with suppress(OSError):
        text = Path(f"/proc/{process}/task/{process}/children").read_text()
        return [int(child) for child in text.split()]
    return []


def workers_of(heddle: int) -> list[int]:
    """Not the compilers, which are the same generation's while the program is being built."""
    with suppress(OSError):
        for job in children(heddle):
            if not Path(f"/proc/{job}/exe").samefile(HEDDLE):
                return children(job)
    return []


class ScalingTest(CommandTest):
    def wait_until(self, process: subprocess.Popen[str], condition: Callable[[], Any]) -> None:
        while not condition():
            self.assertIsNone(process.poll(), "it ended too soon")
            time.sleep(0.002)


class Workers(ScalingTest):
    def test_any_number_gives_one_answer(self) -> None:
        for arguments, code in RARITIES:
            with self.subTest(arguments):
                one, two, eight = (
                    self.answer(DRAWS, "-DN=8", *arguments, "-j", str(workers), code=code)
                    for workers in (1, 2, 8)
                )
                self.assertNotIn("sharing", one)
                self.assertEqual(essence(two), essence(one))
                self.assertEqual(essence(eight), essence(one))

    def test_killed_worker(self) -> None:
        process = self.start("check", DRAWS, "-DN=9", "-j", "2", "--format", "json")
        self.wait_until(process, lambda: workers_of(process.pid))
        os.kill(workers_of(process.pid)[0], signal.SIGKILL)
        answer = json.loads(process.communicate()[0])
        self.assertEqual((answer["verdict"], answer["executions"]), ("ok", math.factorial(9)))
        self.assertEqual(answer["sharing"]["deaths"], 1)

    def test_further_workers_need_tokens(self) -> None:
        self.heddle("cc", DRAWS, "-DN=9", "-o", "program", code=0)
        os.mkfifo(self.folder / "tokens")
        with (self.folder / "tokens").open("r+b", buffering=0) as tokens:
            tokens.write(b"++")
            settings = "format=json\nworkers=8\ntoken-pipe=tokens\n"
            process = subprocess.run(
                ["./program"],
                cwd=self.folder,
                env=self.environment | {"HEDDLE_SETTINGS": settings},
                capture_output=True,
                check=False,
            )
            self.assertEqual(len(json.loads(process.stdout)["sharing"]["worker_seconds"]), 3)
            self.assertEqual(tokens.read(10), b"++")

    def test_progress_line(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [HEDDLE, "check", *HUGE, "-j", "1", "--timeout", "100"]
        with subprocess.Popen(command, env=self.environment, stderr=theirs) as process:
            os.close(theirs)
            shown = b""
            while b" left" not in shown:
                shown += os.read(ours, 4096)
            process.terminate()
        self.assertRegex(shown, rb"\r[\d,]+ of about \S+ executions, [\d,]+/s, .* left")


class Resuming(ScalingTest):
    def test_many_times(self) -> None:
        for arguments, code in RARITIES:
            with self.subTest(arguments):
                command = (DRAWS, "-DN=7", *arguments)
                rounds = 0
                while True:
                    process = self.start(
                        "check", *command, "--resume=state", "--max-executions=900", "--format=json"
                    )
                    answer = json.loads(process.communicate()[0])
                    if "--max-executions" not in messages(answer):
                        break
                    rounds += 1
                self.assertGreater(rounds, 0)
                self.assertEqual(essence(answer), essence(self.answer(*command, code=code)))
                self.assertEqual((self.folder / "state").exists(), "-DBUGS" in arguments)
                (self.folder / "state").unlink(missing_ok=True)

    def test_after_signals_with_any_workers(self) -> None:
        command = (DRAWS, "-DN=9", "--resume", "state")
        for sent in (signal.SIGINT, signal.SIGTERM):
            process = self.start("check", *command, "-j", "3")
            self.wait_until(process, lambda: workers_of(process.pid))  # noqa: B023
            process.send_signal(sent)
            output, _ = process.communicate()
            self.assertEqual(process.returncode, -sent)
            self.assertIn("the rest of the search is saved in `state`", output)

        process = self.start("check", *command, "-j", "2")
        self.wait_until(process, lambda: workers_of(process.pid))
        os.kill(children(process.pid)[0], signal.SIGKILL)
        process.communicate()
        self.assertIn("time limit", messages(self.answer(*command, "--timeout", "0.01", code=3)))
        self.assertEqual(self.answer(*command, "-j", "1", code=0)["executions"], math.factorial(9))

    def test_full_disk_leaves_the_last_good_file(self) -> None:
        def run(options: str, most_bytes: int = resource.RLIM_INFINITY) -> str:
            return subprocess.run(
                ["./program"],
                cwd=self.folder,
                env=self.environment | {"HEDDLE_OPTIONS": f"--resume state {options}"},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes,) * 2),
                capture_output=True,
                text=True,
                check=False,
            ).stdout

        self.heddle("cc", DRAWS, "-DN=7", "-o", "program", code=0)
        self.assertIn("is saved", run("--max-executions 1000"))
        self.assertIn("is not saved: cannot write `state`", run("--max-executions 1000", 100))
        self.assertEqual([path.name for path in self.folder.glob("state*")], ["state"])
        self.assertIn("OK: no bug under RC11 in 5,040 complete", run(""))

    def test_another_environment(self) -> None:
        source = self.write("a.c", READING)
        command = (DRAWS, source, "-DN=5", "--resume", "state", "--max-executions", "100")
        self.answer(*command, code=3)
        self.environment["MODE"] = "other"
        self.assertIn("variable `MODE`", messages(self.answer(*command, code=2)))
        del self.environment["MODE"]
        self.answer(*command, code=0)

    def test_file_of_another_search(self) -> None:
        self.answer(*HUGE, "--resume", "state", "--max-executions", "5", code=3)
        before = (self.folder / "state").read_bytes()
        for arguments, saying in [
            ((DRAWS, "-DN=19"), "of another program"),
            ((*HUGE, "--model", "sc"), "this check has `model=sc`"),
            ((*HUGE, "--shard", "1/2"), "`shard=1`"),
        ]:
            self.assertIn(saying, messages(self.answer(*arguments, "--resume", "state", code=2)))
        self.assertEqual((self.folder / "state").read_bytes(), before)
        self.assertIn("is a resume file", self.heddle("replay", "state", code=2)[1])
        self.assertIn("not a resume file", messages(self.answer(*HUGE, "--resume", DRAWS, code=2)))


class Ranks(ScalingTest):
    def launch(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # Shared memory alone, so that nothing leaves this host.
        launcher = "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader"
        return subprocess.run(
            [*launcher.split(), *arguments],
            cwd=self.folder,
            env=self.environment | {"TMPDIR": str(self.folder)},
            capture_output=True,
            text=True,
            check=False,
        )

    def test_four_give_the_answer_of_one(self) -> None:
        for arguments, code in [(["-DNOTES", "-DREFINEMENT"], 0), (["-DBUGS"], 1)]:
            command = (DRAWS, "-DN=9", *arguments)
            process = self.launch("-n", "4", HEDDLE, "check", *command, "--format", "json")
            self.assertEqual(process.returncode, code, process.stderr)
            answer = json.loads(process.stdout)
            self.assertEqual(essence(answer), essence(self.answer(*command, "-j1", code=code)))
            self.assertEqual(len(answer["sharing"]["worker_seconds"]), 3)

    def test_of_different_programs(self) -> None:
        rank = ("-n", "1", HEDDLE, "check", DRAWS)
        process = self.launch(*rank, "-DN=3", ":", *rank, "-DN=4")
        self.assertEqual(process.returncode, 2)
        self.assertIn("the ranks differ", process.stderr)


class Shards(ScalingTest):
    def shards(self, count: int, *arguments: str) -> list[str]:
        files = []
        for index in range(1, count + 1):
            process = self.start("check", *arguments, f"--shard={index}/{count}", "--format=json")
            files.append(self.write(f"{index}of{count}.json", process.communicate()[0]))
            self.assertNotEqual(process.returncode, 0, "a shard alone proves nothing")
        return files

    def merge(self, *files: str, code: int) -> Answer:
        return dict(json.loads(self.heddle("merge", "--format", "json", *files, code=code)[0]))

    def test_five_give_the_answer_of_one(self) -> None:
        for arguments, code in RARITIES:
            with self.subTest(arguments):
                command = (DRAWS, "-DN=8", *arguments)
                merged = self.merge(*self.shards(5, *command), code=code)
                whole = self.answer(*command, code=code)
                if "-DBUGS" in arguments:
                    self.assertEqual(merged["verdict"], "assertion")
                    self.assertTrue(merged["findings"][0]["story"]["lines"])
                else:
                    self.assertEqual(essence(merged), essence(whole))

    def test_what_does_not_add_up(self) -> None:
        first, second, third = self.shards(3, DRAWS, "-DN=4")
        self.assertEqual(self.merge(third, first, second, code=0)["executions"], 24)
        self.assertIn("1 of 3 shards is missing: 2", messages(self.merge(first, third, code=3)))
        whole = self.write("whole.json", json.dumps(self.answer(DRAWS, "-DN=4", code=0)))
        for other, saying in [
            (first, "are both shard 1"),
            (self.shards(2, DRAWS, "-DN=4")[1], "are of different"),
            (whole, "had no --shard"),
            (self.write("cut.json", (self.folder / second).read_text()[:-9]), "cut short"),
            ("absent.json", "No such file"),
        ]:
            self.assertIn(saying, messages(self.merge(first, other, third, code=2)))

    def test_unfinished(self) -> None:
        merged = self.merge(*self.shards(2, DRAWS, "-DN=8", "--max-executions", "9"), code=3)
        self.assertIn("--max-executions", messages(merged))

    def test_bad_options(self) -> None:
        for text in ("0/3", "4/3", "1", "1/", "a/b", "1/2/3", "-1/2", ""):
            self.assertIn("--shard needs", messages(self.answer(*HUGE, "--shard", text, code=2)))
        self.assertIn("--seed", messages(self.answer(*HUGE, "--shard=1/2", "--sample=9", code=2)))


class PartialAnswers(ScalingTest):
    def test_bound_on_executions(self) -> None:
        answer = self.answer(*HUGE, "--max-executions", "77", code=3)
        self.assertEqual(answer["executions"], 77)
        self.answer(DRAWS, "-DN=4", "--max-executions", "24", code=0)
        self.answer(self.write("a.litmus", LITMUS), "--max-executions", "2", code=3)

    def test_bound_on_preemptions(self) -> None:
        source = self.write("a.c", TURNS)
        # Each change of hands but the last is a preemption.
        for turns in (3, 4, 5):
            self.answer(source, f"-DTURNS={turns}", "--max-preemptions", str(turns - 2), code=1)
        answer = self.answer(source, "-DTURNS=8", "--max-preemptions", "0", code=3)
        self.assertIn("more than 0 preemptions", messages(answer))
        self.answer(source, "-DTURNS=99", "--max-preemptions", "20", code=0)

    def test_sampling_finds_what_the_search_does_not(self) -> None:
        self.answer(NEEDLE, "--max-executions", "20000", code=3)
        one = self.answer(NEEDLE, "--sample", "20000", "--checkpoint", "saved", "-j1", code=1)
        replayed = json.loads(self.heddle("replay", "saved", "--format", "json", code=1)[0])
        self.assertEqual(replayed["findings"][0]["why"], one["findings"][0]["why"])
        self.assertEqual(replayed["findings"][0]["message"], one["findings"][0]["message"])

    def test_samples_depend_on_the_seed_alone(self) -> None:
        command = (DRAWS, "-DN=30", "-DBUGS", "--sample", "1000000")
        one, three = (self.answer(*command, "-j", workers, code=1) for workers in "13")
        self.assertEqual(essence(three), essence(one))
        self.assertNotEqual(essence(self.answer(*command, "--seed", "2", code=1)), essence(one))

    def test_sampling_proves_nothing(self) -> None:
        self.assertIn(
            "500 random runs", messages(self.answer(DRAWS, "-DN=2", "--sample=500", code=3))
        )

    def test_hopeless_search_turns_to_sampling(self) -> None:
        self.answer(NEEDLE, "--timeout", "8", "-j1", code=1)

    def test_estimate(self) -> None:
        answer = self.answer(DRAWS, "-DN=9", "--estimate", code=3)
        self.assertLess(abs(math.log(answer["estimate"]["executions"] / math.factorial(9), 3)), 1)
        self.assertEqual(answer["findings"][0]["position"]["line"], 17)
        exact = self.answer(DRAWS, "-DN=4", "--estimate", code=3)["estimate"]
        self.assertEqual((exact["executions"], exact["exact"]), (24, True))


READING = """
#include <stdlib.h>
char *mode;
__attribute__((constructor)) void read_mode(void) { mode = getenv("MODE"); }
"""
TURNS = """
#include <assert.h>
#include <pthread.h>
_Atomic int last;
void *take(void *arg) {
  int own = (int)(long)arg, count = 0;
  for (int i = 0; i < 4; i++) count += __c11_atomic_exchange(&last, own, __ATOMIC_RELAXED) != own;
  return (void *)(long)count;
}
int main(void) {
  pthread_t one, two;
  void *first, *second;
  pthread_create(&one, 0, take, (void *)1);
  pthread_create(&two, 0, take, (void *)2);
  pthread_join(one, &first);
  pthread_join(two, &second);
  assert((long)first + (long)second != TURNS);
}
"""

if __name__ == "__main__":
    unittest.main()
