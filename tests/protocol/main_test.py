"""The ready-made main. PROGRAMS names the examples' folder, and HEDDLE the command."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PROGRAMS = Path(os.environ["PROGRAMS"])
HEDDLE = Path(os.environ["HEDDLE"])
RAFT = PROGRAMS / "raft"
COMMIT = PROGRAMS / "two_phase_commit"
LOG = PROGRAMS / "replicated_log"
ODD = PROGRAMS / "odd_protocols"
RAFT_EXECUTIONS = 86414
CHART = """
       coordinator  P1
  (1)  o            |   coordinator sends Prepare to P1
  (2)  +----------->*   P1 receives Prepare from (1)
  (3)  |            ?   P1 chooses 1
  (4)  |            o   P1 sends Yes to coordinator
  (5)  *<-----------+   coordinator receives Yes from (4)
  (6)  X            |   coordinator crashes for good
  (7)  |            w   P1 waits for ever
"""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def text(self, *command: object, code: int = 0) -> str:
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout or done.stderr

    def result(self, *command: object, code: int = 0) -> dict[str, Any]:
        return dict(json.loads(self.text(*command, "--format", "json", code=code)))


class Examples(Case):
    def test_each_is_correct_and_its_bug_is_found(self) -> None:
        for command in ([RAFT], [RAFT, "--watch"], [COMMIT], [LOG]):
            with self.subTest(command):
                result = self.result(*command)
                self.assertEqual((result["verdict"], result["model"]), ("ok", "messages"))
                self.assertTrue(result["protocol"]["exhaustive"])
                self.assertEqual(self.result(*command, "--bug", code=1)["verdict"], "assertion")

    def test_failures_are_counted(self) -> None:
        result = self.result(RAFT, "--ticks", 3, "--bug", "--keep-going", "-j", 2, code=1)
        self.assertEqual((result["executions"], result["protocol"]["errors"]), (24399, 240))

    def test_symmetry_saves_executions(self) -> None:
        whole = self.result(LOG, "--no-reduce")["executions"]
        self.assertLess(self.result(LOG)["executions"], 0.6 * whole)

    def test_a_deadlock_is_drawn(self) -> None:
        report = self.text(COMMIT, "--participants", 1, "--crashes", 1, "--losses", 0, code=1)
        lines = [
            line.partition("  two_phase_commit.cpp")[0].rstrip() for line in report.split("\n")
        ]
        start = lines.index("what happened:")
        self.assertEqual(lines[0], "error[deadlock]: P1 waits for a message that never comes")
        self.assertEqual("\n".join(lines[start + 1 : start + 9]), CHART.strip("\n"))

    def test_other_forms_of_output(self) -> None:
        small = ["--bug", "--backups", 1, "--duplications", 0]
        files = ["--html", "a.html", "--junit", "a.xml", "--sarif", "a.sarif", "--trace", "a.json"]
        self.assertIn("execution 1: ", self.text(LOG, *small, "--print-executions", *files, code=1))
        self.assertIn("backup 1", (self.folder / "a.html").read_text())
        failure = ElementTree.parse(self.folder / "a.xml").findtext(".//failure")
        self.assertIn("what happened", failure or "")
        sarif = json.loads((self.folder / "a.sarif").read_text())
        self.assertIn("replicated_log.cpp", json.dumps(sarif["runs"][0]["results"][0]["locations"]))
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["summary"]["errors"], 1)


class Saving(Case):
    def test_a_failure_is_replayed_with_its_options(self) -> None:
        for extra in ([], ["--keep-going"], ["--sample", 100000]):
            options = ["--bug", "--terms", 1, "--checkpoint", "saved", *extra]
            chart = self.result(RAFT, *options, code=1)["findings"][0]["chart"]
            for command in ([RAFT, "--replay", "saved"], [HEDDLE, "replay", "saved"]):
                again = self.result(*command, code=1)
                self.assertTrue(again["replayed"])
                self.assertEqual(again["findings"][0]["chart"], chart)

    @unittest.skipUnless(shutil.which("gdb"), "needs gdb")
    def test_gdb_stops_at_the_assertion(self) -> None:
        self.text(RAFT, "--bug", "--checkpoint", "saved", code=1)
        session = self.text(HEDDLE, "replay", "saved", "--debug", "--", "-batch", "-ex", "bt")
        self.assertIn("checkSafety", session.partition("SIGTRAP")[2])

    def test_files_of_the_first_release_lead_to_a_new_search(self) -> None:
        released = Path(__file__).resolve().parent / "released"
        shutil.copytree(released, self.folder, dirs_exist_ok=True)
        shutil.copy(COMMIT, self.folder)
        saved = "protocol.checkpoint"
        for words in ([COMMIT, "--replay", saved], [HEDDLE, "replay", saved]):
            again = self.result(*words, code=1)
            self.assertEqual((again["verdict"], again["replayed"]), ("assertion", False))
            self.assertIn("searches again", again["remarks"][0])
        self.assertEqual((self.folder / saved).read_bytes(), (released / saved).read_bytes())

        command = [COMMIT, "--resume", "protocol.resume", "--max-executions", 2]
        self.assertEqual(self.result(*command, code=3)["executions"], 2)
        kept = (self.folder / "protocol.resume.old").read_bytes()
        self.assertEqual(kept, (released / "protocol.resume").read_bytes())

    def test_a_wrong_file_is_refused_and_left_alone(self) -> None:
        self.text(RAFT, "--bug", "--checkpoint", "saved", code=1)
        self.assertIn("of another program", self.text(LOG, "--replay", "saved", code=2))
        self.assertIn("not a resume file", self.text(RAFT, "--resume", "saved", code=2))
        notes = self.folder / "notes"
        notes.write_text("mine")
        for option in ("--checkpoint", "--replay", "--resume"):
            self.assertIn("notes", self.text(RAFT, "--bug", option, notes, code=2))
        self.assertEqual(notes.read_text(), "mine")

    def test_a_search_is_resumed(self) -> None:
        command = [RAFT, "--resume", "left", "--max-executions", 30000]
        self.assertEqual(self.result(*command, code=3)["executions"], 30000)
        self.assertIn("other arguments", self.text(*command, "--losses", 1, code=2))
        self.assertEqual(self.result(*command, code=3)["executions"], 60000)
        self.assertEqual(self.result(*command)["executions"], RAFT_EXECUTIONS)
        self.assertFalse((self.folder / "left").exists())


class Scaling(Case):
    def test_workers_count_as_one_does(self) -> None:
        command = [RAFT, "--ticks", 5, "--watch"]
        shared = self.result(*command, "-j", 3)
        self.assertEqual(shared["executions"], self.result(*command, "-j", 1)["executions"])

    def test_shards_are_merged(self) -> None:
        for shard in (1, 2, 3):
            text = self.text(RAFT, "--shard", f"{shard}/3", "--format", "json", code=3)
            (self.folder / f"{shard}.json").write_text(text)
        merged = self.result(HEDDLE, "merge", "1.json", "2.json", "3.json")
        self.assertEqual((merged["executions"], merged["model"]), (RAFT_EXECUTIONS, "messages"))

    def test_limits_prove_nothing(self) -> None:
        for options in (
            ["--sample", 50],
            ["--estimate", "--ticks", 2],
            ["--timeout", 0.2, "--ticks", 20],
            ["--timeout", 0.2, "--ticks", 20, "--keep-going"],
            ["--max-executions", 5, "--keep-going"],
        ):
            with self.subTest(options):
                self.assertFalse(self.result(RAFT, *options, code=3)["protocol"]["exhaustive"])
        self.assertIn("INCOMPLETE", self.text(RAFT, "--sample", 5, "--allow-incomplete"))

    def test_an_estimate_names_the_lines_that_branch(self) -> None:
        result = self.result(RAFT, "--estimate", "--terms", 1, "--ticks", 3, code=3)
        self.assertEqual(result["estimate"]["executions"], 504)
        self.assertTrue(result["findings"][0]["position"]["file"].endswith("raft.hpp"))

    @unittest.skipUnless(shutil.which("mpirun") and os.environ.get("MPI"), "needs MPI")
    def test_ranks_share_a_search(self) -> None:
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 3]
        launcher += ["-x", "LSAN_OPTIONS=detect_leaks=0"]  # Open MPI leaks
        command = [RAFT, "--ticks", 5, "--watch"]
        result = self.result(*launcher, *command)
        self.assertEqual(result["executions"], self.result(*command)["executions"])
        self.assertEqual(len(result["sharing"]["worker_seconds"]), 2)


class Mistakes(Case):
    def test_bad_usage_is_named(self) -> None:
        for options, words in (
            (["--nodes", 0], "--nodes needs a whole number from 1 to 9, not `0`"),
            (["--losses", "-1"], "--losses needs a whole number"),
            (["--unroll", 3], "unknown option `--unroll`"),
            (["--ticks"], "--ticks needs a value"),
            (["--priorities", "0,1"], "each of the 4 processes once"),
            (["--priorities", "a"], "--priorities needs numbers"),
            (["--keep-going", "--resume", "left"], "take no --resume"),
            (["--trace", "missing/trace.json"], "cannot write"),
        ):
            self.assertIn(words, self.text(RAFT, *options, code=2))
        self.assertEqual(self.result(RAFT, "--what", code=2)["verdict"], "error")
        self.assertIn("--bug", self.text(RAFT, "--help"))

    def test_each_kind_of_failure_has_its_verdict(self) -> None:
        for kind, code, verdict in (
            ("throws", 1, "assertion"),
            ("misaddresses", 1, "crash"),
            ("exits", 1, "crash"),
            ("aborts", 1, "assertion"),
            ("traps", 1, "crash"),
            ("never-ends", 1, "livelock"),
            ("diverges", 4, "unsupported"),
            ("cannot-be-built", 2, "error"),
        ):
            for extra in ([], ["--keep-going"], ["--sample", 10]):
                result = self.result(ODD, "--kind", kind, *extra, code=code)
                self.assertEqual(result["verdict"], verdict)

    def test_a_crash_in_a_worker_is_the_verdict(self) -> None:
        result = self.result(ODD, "--kind", "traps-in-a-worker", "-j", 2, code=1)
        self.assertIn("crashed: Illegal instruction", result["findings"][0]["message"])

    def test_the_time_limit_ends_a_process_that_makes_no_event(self) -> None:
        report = self.text(ODD, "--kind", "hangs", "--timeout", 0.1, code=3)
        self.assertIn("loops without a send", report)

    def test_the_memory_cap_ends_a_search_and_a_process_that_makes_no_event(self) -> None:
        for command in ([RAFT], [RAFT, "--keep-going"], [ODD, "--kind", "grows"]):
            with self.subTest(command):
                most = 1 if RAFT in command else 100
                report = self.text(*command, "--max-memory", most, code=3)
                self.assertIn(f"memory limit of {most} MiB", report)

    def test_users_text_cannot_drive_the_terminal(self) -> None:
        self.assertNotIn("\x1b", self.text(ODD, "--kind", "throws", code=1))


if __name__ == "__main__":
    unittest.main()
