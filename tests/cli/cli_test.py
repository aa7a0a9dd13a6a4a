"""Runs `heddle` as a user or a script would. The variable HEDDLE names the executable."""

import json
import os
import pty
import signal
import subprocess
import tempfile
import time
import unittest
from contextlib import suppress
from pathlib import Path
from typing import Any

HEDDLE = str(Path(os.environ["HEDDLE"]).resolve())

EMPTY = "int main(void) { return 0; }\n"
FAILING = "#include <assert.h>\nint main(void) { assert(0); }\n"
ENDLESS = """
#include <pthread.h>
_Atomic int x;
void *count(void *arg) { while (x++ >= 0) {} return 0; }
int main(void) { pthread_t thread; pthread_create(&thread, 0, count, 0); pthread_join(thread, 0); }
"""
READERS = """
#include <pthread.h>
#include <stdatomic.h>
#ifndef N
#define N 1
#endif
atomic_int flag;
void *reader(void *arg) { atomic_load_explicit(&flag, memory_order_acquire); return arg; }
int main(void) {
  pthread_t threads[N];
  for (int i = 0; i < N; i++) pthread_create(&threads[i], 0, reader, 0);
  atomic_store_explicit(&flag, 7, memory_order_release);
  for (int i = 0; i < N; i++) pthread_join(threads[i], 0);
}
"""
# 2^40 executions, which no test will see the end of.
HUGE = ("-DN=40", "--no-reduce")
LITMUS = """C SB
{}
P0 (atomic_int* x, atomic_int* y) {
  atomic_store_explicit(x, 1, memory_order_relaxed);
  int r0 = atomic_load_explicit(y, memory_order_relaxed);
}
P1 (atomic_int* x, atomic_int* y) {
  atomic_store_explicit(y, 1, memory_order_relaxed);
  int r0 = atomic_load_explicit(x, memory_order_relaxed);
}
exists (0:r0=0 /\\ 1:r0=0)
"""


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.scratch), "TERM": "xterm"}
        self.environment.pop("NO_COLOR", None)

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.iterdir()), [], "temporary files were left behind")

    def write(self, name: str, text: str) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return name

    def start(self, *arguments: str, stdout: int = subprocess.PIPE) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            [HEDDLE, *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def heddle(self, *arguments: str, code: int) -> tuple[str, str]:
        process = self.start(*arguments)
        output, errors = process.communicate()
        self.assertEqual(process.returncode, code, output + errors)
        return output, errors

    def answer(self, *arguments: str, code: int) -> dict[str, Any]:
        output, errors = self.heddle("check", "--format", "json", *arguments, code=code)
        self.assertEqual(errors, "")
        return dict(json.loads(output))


class Usage(CommandTest):
    def refuses(self, *arguments: str, saying: str) -> None:
        output, errors = self.heddle("check", *arguments, code=2)
        self.assertEqual(output, "")
        self.assertRegex(errors, r"\Aerror: ")
        self.assertNotRegex(errors, r"\nerror: ")
        self.assertIn(saying, errors)

        answer = self.answer(*arguments, code=2)
        self.assertEqual(answer["verdict"], "error")
        (finding,) = answer["findings"]
        self.assertIn(saying, finding["message"])

    def test_missing_file(self) -> None:
        self.refuses("absent.c", saying="cannot read `absent.c`: No such file")
        self.refuses(saying="no file to check")
        self.refuses("scratch", saying="`scratch` is a folder")

    def test_compile_error(self) -> None:
        self.refuses(self.write("a.c", "int main(void) {\n  return x;\n}\n"), saying="a.c:2:10")

    def test_missing_clang(self) -> None:
        self.environment["HEDDLE_CLANG"] = "/absent/clang"
        self.refuses(self.write("a.c", EMPTY), saying="/absent/clang")
        self.assertRegex(self.heddle("doctor", code=2)[0], r"missing +clang .*clang-22")

    def test_no_main(self) -> None:
        self.refuses(self.write("a.c", "int x;\n"), saying="`main`")

    def test_unknown_option(self) -> None:
        self.refuses(self.write("a.c", EMPTY), "--fast", saying="unknown option `--fast`")

    def test_bad_values(self) -> None:
        file = self.write("a.c", EMPTY)
        self.refuses(file, "--model", saying="--model needs a value")
        for option, value in [
            ("--model", "power"),
            ("-j", "0"),
            ("--unroll", "-1"),
            ("--max-events", "99999999999"),
            ("--timeout", "nan"),
            ("--timeout", "3s"),
        ]:
            with self.subTest(option=option, value=value):
                self.refuses(file, option, value, saying=f"{option} needs")

    def test_dot_file_is_vetted_first(self) -> None:
        file = self.write("a.c", EMPTY)
        self.refuses(file, "--dot", "absent/a.dot", saying="cannot write `absent/a.dot`")
        self.refuses(file, "--dot", file, saying="would overwrite")
        self.assertEqual((self.folder / file).read_text(), EMPTY)

    def test_litmus_stands_alone(self) -> None:
        test = self.write("sb.litmus", LITMUS)
        self.refuses(test, self.write("a.c", EMPTY), saying="checked alone")
        self.refuses(test, "-DN=1", saying="no compiler flags")

    def test_unusable_temporary_folder(self) -> None:
        self.environment["TMPDIR"] = "/absent"
        self.refuses(self.write("a.c", EMPTY), saying="temporary folder in `/absent`")

    def test_other_commands(self) -> None:
        self.assertRegex(self.heddle("--version", code=0)[0], r"\Aheddle \d+\.\d+\.\d+\n\Z")
        self.assertIn("--no-reduce", self.heddle("check", "--help", code=0)[0])
        self.assertIn("is ready", self.heddle("doctor", code=0)[0])
        self.assertIn("no command", self.heddle(code=2)[1])
        self.assertIn("unknown command `chekc`", self.heddle("chekc", "a.c", code=2)[1])


class Results(CommandTest):
    def test_json_of_a_clean_check(self) -> None:
        answer = self.answer(self.write("a.c", READERS), "--model", "tso", "-j", "2", code=0)
        self.assertEqual(set(answer.pop("seconds")), {"build", "explore"})
        expected = {"version": 1, "verdict": "ok", "model": "tso", "executions": 2, "blocked": 0}
        self.assertEqual(answer, expected | {"assumptions": [], "findings": []})

    def test_json_of_a_bug(self) -> None:
        source = (
            '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { puts("\\xff"); abort(); }'
        )
        (finding,) = self.answer(self.write("a.c", source), code=1)["findings"]
        self.assertEqual(finding["kind"], "assertion")
        self.assertEqual(finding["position"], {"file": "a.c", "line": 3, "column": 32})
        self.assertEqual(finding["stacks"][0]["frames"][0]["function"], "main")
        self.assertEqual(finding["output"], "\ufffd\n")

    def test_limits_make_it_incomplete(self) -> None:
        endless = self.write("endless.c", ENDLESS)
        for arguments in [
            (endless, "--unroll", "3"),
            (endless, "--max-events", "50"),
            (self.write("a.c", READERS), *HUGE, "--timeout", "0.05"),
        ]:
            with self.subTest(arguments=arguments):
                self.assertEqual(self.answer(*arguments, code=3)["verdict"], "incomplete")
                allowed = self.answer(*arguments, "--allow-incomplete", code=0)
                self.assertEqual(allowed["verdict"], "incomplete")

    def test_allow_incomplete_hides_nothing_else(self) -> None:
        self.answer(self.write("a.c", FAILING), "--allow-incomplete", code=1)
        forks = self.write("b.c", "#include <unistd.h>\nint main(void) { return fork(); }\n")
        self.assertEqual(self.answer(forks, "--allow-incomplete", code=4)["verdict"], "unsupported")

    def test_paths_with_spaces_and_compiler_flags(self) -> None:
        self.write("my headers/sum.h", "#define SUM (A + B)\n")
        source = '#include <assert.h>\n#include "sum.h"\nvoid test(void) { assert(SUM == 3); }\n'
        arguments = ("-I", "my headers", "-D", "A=1", self.write("my café/a b.c", source))
        self.answer(*arguments, "--entry", "test", "--", "-DB=2", code=0)
        (finding,) = self.answer(*arguments, "--entry", "test", "--", "-DB=3", code=1)["findings"]
        self.assertEqual(finding["position"]["file"], "my café/a b.c")

    def test_graphs(self) -> None:
        graphs = self.answer(self.write("a.c", READERS), "--print-executions", code=0)["graphs"]
        seen = []
        for graph in graphs:
            main, reader = (thread["events"] for thread in graph["threads"])
            (store,) = (event for event in main if event["kind"] == "store")
            (load,) = (event for event in reader if event["kind"] == "load")
            self.assertEqual(
                (store["location"], store["value"], store["coherence"]), ("flag", 7, 1)
            )
            self.assertEqual((store["order"], load["order"]), ("release", "acquire"))
            source = {"thread": 0, "step": main.index(store)} if load["value"] else None
            self.assertEqual(load["source"], source)
            seen.append(load["value"])
        self.assertEqual(sorted(seen), [0, 7])

    def test_dot(self) -> None:
        self.heddle("check", self.write("a.c", READERS), "--dot", "my graphs.dot", code=0)
        drawing = (self.folder / "my graphs.dot").read_text()
        self.assertEqual(drawing.count("digraph"), 2)
        self.assertIn("store flag = 7, release", drawing)

    def test_litmus(self) -> None:
        test = self.write("sb.litmus", LITMUS)
        for model, expected in [("rc11", (4, "Sometimes")), ("sc", (3, "Never"))]:
            answer = self.answer(test, "--model", model, code=0)
            self.assertEqual((answer["states"], answer["observation"]), expected)

    def test_missing_symbolizer(self) -> None:
        self.environment["HEDDLE_SYMBOLIZER"] = "/absent/symbolizer"
        output, _ = self.heddle("check", self.write("a.c", FAILING), code=1)
        self.assertIn("source lines are missing", output)
        self.assertRegex(output, r"stack: 0x[0-9a-f]+")

    def on_terminal(self, *arguments: str) -> bytes:
        screen, terminal = pty.openpty()
        self.start(*arguments, stdout=terminal)
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        self.assertIn(b"FAILED", shown)
        return shown

    def test_colour(self) -> None:
        arguments = ("check", self.write("a.c", FAILING))
        self.assertNotIn("\x1b", self.heddle(*arguments, code=1)[0])
        self.assertIn(b"\x1b[1;31m", self.on_terminal(*arguments))
        self.environment["NO_COLOR"] = "1"
        self.assertNotIn(b"\x1b", self.on_terminal(*arguments))


class Processes(CommandTest):
    def await_process(self, heddle: subprocess.Popen[str], mark: str) -> int:
        """The process whose executable's path or command line holds `mark`, once there is one."""
        while heddle.poll() is None:
            for entry in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    command = os.fsdecode((entry / "cmdline").read_bytes())
                    if mark in command or mark in str((entry / "exe").readlink()):
                        return int(entry.name)
            time.sleep(0.01)
        self.fail(f"heddle ended first: {heddle.communicate()}")

    def start_search(self) -> tuple[subprocess.Popen[str], int]:
        heddle = self.start("check", self.write("a.c", READERS), *HUGE, "--format", "json")
        while True:
            process = self.await_process(heddle, str(self.scratch))
            with suppress(OSError):
                if Path(f"/proc/{process}/exe").readlink().is_relative_to(self.scratch):
                    return heddle, process

    def assert_ends_cleanly(self, heddle: subprocess.Popen[str], child: int, by: int) -> None:
        heddle.send_signal(by)
        self.assertEqual(heddle.communicate(), ("", ""))
        self.assertEqual(heddle.returncode, -by)
        self.assertFalse(Path(f"/proc/{child}").exists())

    def test_interrupted_search(self) -> None:
        # A shell starts background jobs with SIGINT ignored, which heddle would inherit.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for by in (signal.SIGINT, signal.SIGTERM):
            self.assert_ends_cleanly(*self.start_search(), by)

    def test_interrupted_build(self) -> None:
        compiler = self.folder / self.write("slow-clang", "#!/bin/sh\nwhile sleep 1; do :; done\n")
        compiler.chmod(0o755)
        self.environment["HEDDLE_CLANG"] = str(compiler)
        heddle = self.start("check", self.write("a.c", EMPTY))
        self.assert_ends_cleanly(heddle, self.await_process(heddle, str(compiler)), signal.SIGTERM)

    def test_search_that_dies(self) -> None:
        heddle, search = self.start_search()
        os.kill(search, signal.SIGKILL)
        answer = json.loads(heddle.communicate()[0])
        self.assertEqual((heddle.returncode, answer["verdict"]), (2, "error"))
        self.assertIn("signal 9", answer["findings"][0]["message"])

    def test_silent_success_is_not_ok(self) -> None:
        script = '#!/bin/sh\n[ "$1" = -o ] && cp /bin/true "$2"\n'
        linker = self.folder / self.write("false-linker", script)
        linker.chmod(0o755)
        self.environment["HEDDLE_LLD"] = str(linker)
        (finding,) = self.answer(self.write("a.c", EMPTY), code=2)["findings"]
        self.assertIn("status 0 before it gave a verdict", finding["message"])


if __name__ == "__main__":
    unittest.main()
