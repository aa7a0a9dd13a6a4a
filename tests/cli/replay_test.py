"""Checkpoints, `heddle replay` and gdb. The variable HEDDLE names the executable."""

import json
import subprocess
import unittest
from pathlib import Path

from cli_test import EMPTY, FAILING, HEDDLE, CommandTest

PROGRAMS = Path(__file__).resolve().parent / "programs"
SAVED = "it's saved"

DECLARED = """
#include <assert.h>
#include <pthread.h>
int first, second;
void *writer(void *arg) { first = 1; second = 1; return arg; }
int main(int argc, char **argv) {
  if (argv[0][0] != 'a') return 0;
  pthread_t thread;
  pthread_create(&thread, 0, writer, 0);
  int late = second, early = first;
  assert(early >= late);
  pthread_join(thread, 0);
}
"""
READING = """
#include <assert.h>
#include <stdlib.h>
int main(void) {
  assert(getenv("MODE"));
  assert(0);
}
"""
CRASHING = """
#include <pthread.h>
int table[100000];
int *_Atomic shared = table;
void *clear(void *arg) { table[50000] = 9; shared = 0; return arg; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, clear, 0);
  int *pointer = shared;
  return *pointer;
}
"""


class ReplayTest(CommandTest):
    def copy(self, name: str) -> str:
        return self.write(name, (PROGRAMS / name).read_text())

    def save(self, *arguments: str) -> None:
        self.heddle("check", "--checkpoint", SAVED, *arguments, code=1)


class Checkpoints(ReplayTest):
    def assert_replays(self, *arguments: str) -> None:
        found = self.answer("--checkpoint", SAVED, *arguments, code=1)
        replayed = json.loads(self.heddle("replay", SAVED, "--format", "json", code=1)[0])
        self.assertEqual((found["replayed"], replayed["replayed"]), (False, True))
        for key in ("verdict", "model", "findings"):
            self.assertEqual(replayed[key], found[key])

    def refuses(self, saying: str, file: str = SAVED) -> None:
        self.assertIn(saying, self.heddle("replay", file, code=2)[1])

    def test_replay_gives_the_same_trace(self) -> None:
        self.assert_replays(self.copy("stale.c"))
        self.assert_replays(self.copy("draws.c"), "-DN=8", "-DBUGS", "-j2", "--model", "sc")
        self.assert_replays(self.write("alone.c", FAILING))

    def test_learnt_facts_are_kept(self) -> None:
        self.assert_replays(self.write("a.c", DECLARED), "--races", self.write("races", "writer\n"))
        self.write("races", "main\n")
        self.refuses("other declarations of races")

    def test_report_ends_with_the_command(self) -> None:
        output, _ = self.heddle("check", self.copy("stale.c"), "--checkpoint", SAVED, code=1)
        self.assertTrue(output.endswith(": heddle replay 'it'\\''s saved'\n"), output)

    def test_success_saves_nothing(self) -> None:
        self.answer(self.write("a.c", EMPTY), "--checkpoint", SAVED, code=0)
        self.assertFalse((self.folder / SAVED).exists())

    def test_stale(self) -> None:
        self.write("limit.h", "#define LIMIT 0\n")
        source = '#include "limit.h"\n#include <assert.h>\nint main(void) { assert(LIMIT); }\n'
        self.save(self.write("a.c", source))
        self.write("a.c", source + "// Only a comment.\n")
        self.heddle("replay", SAVED, code=1)
        self.write("a.c", EMPTY)
        self.refuses("is stale: `a.c` has changed")
        self.write("a.c", source)
        self.write("limit.h", "#define LIMIT 1\n")
        self.refuses("is stale: a file that the program includes")
        (self.folder / "a.c").unlink()
        self.refuses("is stale: `a.c` is gone")

    def test_another_environment(self) -> None:
        self.environment["MODE"] = "set"
        self.save(self.write("a.c", READING))
        self.environment["MODE"] = "other"
        self.heddle("replay", SAVED, code=1)
        del self.environment["MODE"]
        self.refuses("variable `MODE`")

    def test_damaged(self) -> None:
        self.save(self.write("a.c", FAILING))
        self.refuses("`absent`: No such file", "absent")
        self.refuses("is not a checkpoint", "a.c")
        self.refuses("Is a directory", "scratch")
        path = self.folder / SAVED
        path.write_bytes(path.read_bytes()[:-20])
        self.refuses("is damaged")

    def test_other_files_are_left_alone(self) -> None:
        file = self.write("a.c", FAILING)
        for target, saying in [(file, "left alone"), ("absent/file", "No such file")]:
            self.assertIn(saying, self.heddle("check", file, "--checkpoint", target, code=2)[1])
        self.assertEqual((self.folder / file).read_text(), FAILING)

    def test_reuse_while_the_executable_is_unchanged(self) -> None:
        def run(*arguments: str, settings: str = "") -> tuple[str, bool]:
            settings += "format=json\ncheckpoint=saved\nreuse-checkpoint=true\n"
            process = subprocess.run(
                ["./program", *arguments],
                cwd=self.folder,
                env=self.environment | {"HEDDLE_SETTINGS": settings},
                capture_output=True,
                check=False,
            )
            answer = json.loads(process.stdout)
            return answer["verdict"], answer.get("replayed", False)

        self.heddle("cc", self.copy("stale.c"), "-o", "program", code=0)
        self.assertEqual(run(), ("assertion", False))
        self.assertEqual(run(settings="timeout=100\n"), ("assertion", True))
        self.assertEqual(run("argument"), ("assertion", False))
        self.heddle("replay", "saved", code=1)
        self.heddle("cc", "stale.c", "-DNDEBUG", "-o", "program", code=0)
        self.refuses("program` has changed", "saved")
        self.assertEqual(run("argument"), ("ok", False))
        self.assertFalse((self.folder / "saved").exists())


class Debugger(ReplayTest):
    def assert_shows(self, place: str, values: dict[str, str]) -> None:
        commands = [word for name in values for word in ("-ex", f"print {name}")]
        process = subprocess.run(
            [HEDDLE, "replay", SAVED, "--debug", "--", "-nx", "-batch", *commands],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=True,
        )
        self.assertRegex(process.stdout, rf"\n#\d+ .*{place}\n")
        for number, value in enumerate(values.values(), 1):
            self.assertIn(f"\n${number} = {value}\n", process.stdout)

    def test_c_with_a_weak_read(self) -> None:
        self.save(self.copy("stale.c"))
        values = {"flag": "1", "seen": "0", "sum": "11", "expected": "42", "plain_global": "7"}
        self.assert_shows(r"check \(.*stale.c:23", values | {"*origin": "{x = 3, y = 4}"})

    def test_cxx_deadlock(self) -> None:
        self.save(self.copy("stuck.cpp"))
        values = {"left": "70", "amount": "30", "to.balance": "100", "bank::first.balance": "100"}
        self.assert_shows(r"transfer \(.*stuck.cpp:19", values)

    def test_rust_panic_before_it_unwinds(self) -> None:
        self.save(self.copy("stale.rs"))
        values = {"flag": "1", "seen": "0", "expected": "42", "names.len": "3"}
        self.assert_shows(r"check \(.*stale.rs:12", values)

    def test_crash_among_the_faults_that_track_writes(self) -> None:
        self.save(self.write("a.c", CRASHING))
        self.assert_shows(r"main \(.*a.c:10", {"pointer": "(int *) 0x0", "table[50000]": "9"})

    def test_missing_gdb(self) -> None:
        self.save(self.write("a.c", FAILING))
        self.environment["HEDDLE_GDB"] = "/absent/gdb"
        self.assertIn("/absent/gdb", self.heddle("replay", SAVED, "--debug", code=2)[1])


if __name__ == "__main__":
    unittest.main()
