"""Runs `cargo heddle` on a copy of the sample workspace. The variable HEDDLE names `heddle`."""

import csv
import json
import os
import pty
import shutil
import subprocess
import tempfile
import termios
import unittest
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

TOOLS = Path(os.environ["HEDDLE"]).resolve().parent
ROOT = Path(__file__).resolve().parents[2]
SAMPLE = "tests/cargo/sample"
KINDS = ("--test", "kinds")
# No verdict here may depend on how fast the machine is.
PATIENT = ("--timeout", "300")


class CargoHeddle(unittest.TestCase):
    folder: ClassVar[Path]
    workspace: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="with a space "))
        cls.folder = Path(scratch).resolve()
        cls.workspace = cls.folder / SAMPLE
        for part in (SAMPLE, "rust/heddle"):
            shutil.copytree(ROOT / part, cls.folder / part, ignore=shutil.ignore_patterns("target"))

    def environment(self, **variables: str) -> dict[str, str]:
        own = ("RUSTFLAGS", "CARGO_TARGET_DIR", "CARGO_BUILD_", "CARGO_ENCODED_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        return kept | {"PATH": f"{TOOLS}:{os.environ['PATH']}", "TERM": "xterm"} | variables

    def cargo(self, code: int, *arguments: str, **variables: str) -> str:
        """Returns standard output, or for an error both streams."""
        run = subprocess.run(
            ["cargo", "heddle", *PATIENT, *arguments],
            cwd=self.workspace,
            env=self.environment(**variables),
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(run.returncode, code, run.stdout + run.stderr)
        return run.stdout + (run.stderr if code == 2 and "json" not in arguments else "")

    def result(self, code: int, *arguments: str, **variables: str) -> dict[str, Any]:
        return dict(json.loads(self.cargo(code, "--format", "json", *arguments, **variables)))

    def names(self, *arguments: str) -> list[str]:
        return [test["name"] for test in self.result(0, *KINDS, *arguments)["tests"]]

    def test_each_test_gets_its_verdict(self) -> None:
        traces = self.folder / "traces"
        result = self.result(1, "--workspace", "--output-dir", str(traces))
        tests = {(test["group"], test["name"]): test for test in result["tests"]}
        self.assertEqual(len(tests), 28)
        for (_, name), test in tests.items():
            verdicts = ("race", "assertion", "deadlock", "unsupported", "use-after-free")
            named = [each for each in verdicts if name.replace("_", "-").endswith("-" + each)]
            self.assertEqual([test["verdict"]], named or ["ok"], test)

        kinds = "counter (tests/kinds.rs)"
        self.assertEqual(tests["counter (src/lib.rs)", "tests::counts"]["executions"], 2)
        self.assertEqual(tests[kinds, "tests::counts"]["executions"], 1)
        self.assertEqual(tests[kinds, "chooses_ok"]["executions"], 4)
        places = [place["position"] for place in tests[kinds, "chooses_ok"]["assumptions"]]
        self.assertEqual([place["file"] for place in places if place], ["counter/tests/kinds.rs"])
        self.assertIn((kinds, "r#type::r#match"), tests)
        race = tests["native (src/lib.rs)", "relaxed_mail_race"]["findings"][0]
        self.assertEqual(race["position"]["file"], "native/mail.c")
        self.assertEqual([test["name"] for test in result["ignored"]], ["many_threads_incomplete"])
        self.assertRegex(str(result["notes"]), "macros.* is not checked.*doc tests are not checked")

        with (traces / "summary.csv").open() as summary:
            rows = {row["name"]: row for row in csv.DictReader(summary)}
        self.assertEqual(rows["many_threads_incomplete"]["verdict"], "ignored")
        self.assertIn("error[race]", (traces / rows["plain_writes_race"]["trace"]).read_text())

    def test_reads_like_cargo_test(self) -> None:
        text = self.cargo(1, *KINDS, "plain_writes", "many_threads", "one_thread")
        for part in (
            "running 3 tests of counter (tests/kinds.rs)\n",
            "test many_threads_incomplete ... ignored, too long\n",
            "test one_thread_ok ... ok (1 execution)\n",
            "---- plain_writes_race ----\nerror[race]",
            "test result: FAILED. 1 ok; 1 race; 1 ignored; 20 filtered out;",
        ):
            self.assertIn(part, text)
        self.assertNotIn("kinds::main", text)

    def test_selects_as_the_harness_does(self) -> None:
        self.assertEqual(self.names("returns_o"), ["returns_ok"])
        self.assertEqual(self.names("--", "--exact", "returns_o"), [])
        self.assertEqual(self.names("--", "returns", "--skip", "error"), ["returns_ok"])
        self.assertEqual(self.names("panic", "--", "--exclude-should-panic"), [])
        self.assertEqual(
            self.cargo(0, *KINDS, "--", "--list", "--ignored", "--test-threads", "1"),
            "many_threads_incomplete: test\n\n1 test, 0 benchmarks\n",
        )

    def test_a_limit_is_not_ok(self) -> None:
        arguments = (*KINDS, "--timeout", "0.05", "--", "--ignored")
        self.assertEqual(self.result(3, *arguments)["verdict"], "incomplete")
        self.assertEqual(self.result(0, "--allow-incomplete", *arguments)["verdict"], "incomplete")

    def test_features_reach_tests_and_binaries(self) -> None:
        broken = ("--features", "broken")
        program = self.result(1, *broken, "--test", "program")["tests"][0]
        self.assertIn("status 1", program["findings"][0]["message"])
        self.assertEqual(self.result(0, "run", *broken, "--", "1")["executions"], 1)
        self.assertEqual(self.result(1, "run", *broken, "2")["verdict"], "assertion")

    def test_release_keeps_races_and_drops_assertions(self) -> None:
        manifest = ("--manifest-path", "counter/Cargo.toml", "--target-dir", "other")
        arguments = (*manifest, "--release", "--test", "profile", "--", "--nocapture")
        text = self.cargo(1, *arguments, RUSTFLAGS="--cfg from_variable")
        self.assertIn("debug assertions: false\nfrom a variable: true\n", text)
        self.assertIn("test dead_stores_race ... FAILED: race", text)

    def test_uncaptured_print_needs_the_lock_of_its_stream(self) -> None:
        result = self.result(1, *KINDS, "captured_print_ok", "--", "--nocapture")
        self.assertEqual(result["tests"][0]["verdict"], "deadlock")

    def test_an_edit_is_seen(self) -> None:
        source = self.workspace / "counter/tests/edited.rs"
        self.addCleanup(source.unlink)
        for body, code in (("panic!()", 1), ("", 0), ("not rust", 2)):
            source.write_text(f"#[test] fn edited() {{ {body} }}")
            self.result(code, "--test", "edited")

    def test_an_ordinary_executable_is_not_passed_over(self) -> None:
        wrapper = self.folder / "wrapper"
        wrapper.write_text('#!/bin/sh\nexec "$@" -Clinker=cc -Clinker-plugin-lto=no\n')
        wrapper.chmod(0o755)
        arguments = (
            "--lib",
            "--target-dir",
            "wrapped",
            "--manifest-path",
            "../../../rust/heddle/Cargo.toml",
        )
        self.assertIn("Heddle did not link", self.cargo(2, *arguments, RUSTC_WRAPPER=str(wrapper)))

    def test_a_failure_is_saved(self) -> None:
        self.cargo(1, *KINDS, "sometimes_panics")
        (saved,) = (self.workspace / "target/heddle/checkpoints").glob("sometimes_panics*")
        replay = subprocess.run(
            [TOOLS / "heddle", "replay", saved], capture_output=True, text=True, check=False
        )
        self.assertEqual(replay.returncode, 1, replay.stderr)
        self.assertIn("should panic, and in this execution it does not", replay.stdout)

    def test_shows_progress_on_a_terminal(self) -> None:
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        command = ["cargo", "heddle", *KINDS, "one_thread"]
        shown = b""
        with subprocess.Popen(
            command, cwd=self.workspace, env=self.environment(), stdout=theirs, stderr=theirs
        ):
            os.close(theirs)
            with suppress(OSError):
                while chunk := os.read(ours, 4096):
                    shown += chunk
        os.close(ours)
        self.assertIn(b"Checking 0/1: one_thread_ok\r\x1b[K", shown)

    def test_bad_usage_names_its_cause(self) -> None:
        for arguments, cause in (
            (("--speed",), "unknown option `--speed`"),
            ((*KINDS, "--", "--speed"), "unknown option `--speed`"),
            (("--", "--test-threads", "0"), "--test-threads needs a whole number"),
            (("--doc",), "doc tests cannot be checked"),
            (("--target", "wasm32-wasip1"), "--target can only be"),
            (("--manifest-path", "nowhere/Cargo.toml"), "nowhere/Cargo.toml"),
            (("--test", "missing"), "no test target named `missing`"),
        ):
            self.assertIn(cause, self.cargo(2, *arguments))
        self.assertEqual(self.result(2, "--speed")["verdict"], "error")


if __name__ == "__main__":
    unittest.main()
