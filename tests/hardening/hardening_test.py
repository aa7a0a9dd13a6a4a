"""Unruly programs, oversized inputs and awkward places. The variable HEDDLE names heddle."""

import json
import os
import shutil
import socket
import subprocess
import unittest
from pathlib import Path

from cli_test import EMPTY, FAILING, HEDDLE, LITMUS, CommandTest

HERE = Path(__file__).resolve().parent
EXIT_CODES = {"assertion": 1, "crash": 1, "incomplete": 3, "unsupported": 4}

# What a program does, its verdict, and words of the message.
C_DEEDS = [
    ("recurses", "crash", "stack overflow"),
    ("leaps_off_the_stack", "crash", "stack overflow"),
    ("loops_without_events", "incomplete", "this loop had not ended"),
    ("spawns_for_ever", "incomplete", "more than 1024 threads"),
    ("asks_for_a_terabyte", "incomplete", "more than 1024 MiB"),
    ("maps_a_terabyte", "incomplete", "more than 1024 MiB"),
    ("exits", "assertion", "exits with status 3"),
    ("exits_at_once", "assertion", "exits with status 3"),
    ("exits_by_number", "unsupported", "system call"),
    ("kills_itself", "crash", "SIGKILL"),
    ("forks", "unsupported", "`fork`"),
    ("runs_a_shell", "unsupported", "`system`"),
    ("is_replaced", "unsupported", "`execl`"),
    ("writes_a_file", "unsupported", "`fopen`"),
    ("writes_a_file_first", "unsupported", "`written`"),
    ("writes_by_number", "unsupported", "system call"),
    ("redirects_its_output", "unsupported", "`freopen`"),
    ("writes_to_an_inherited_file", "unsupported", "file descriptor"),
    ("removes_a_file", "unsupported", "`remove`"),
    ("connects", "unsupported", "`socket`"),
]
CXX_DEEDS = [
    ("writes_a_file", "unsupported", "fopen"),
    ("removes_a_file", "unsupported", "`remove`"),
    ("asks_for_a_terabyte", "incomplete", "more than 1024 MiB"),
]
RUST_DEEDS = [
    ("recurses", "crash", "stack overflow"),
    ("asks_for_a_terabyte", "incomplete", "more than 1024 MiB"),
    ("exits", "assertion", "exits with status 3"),
    ("runs_a_shell", "unsupported", "spawn"),
    ("writes_a_file", "unsupported", "`written`"),
    ("removes_a_file", "unsupported", "`unlink`"),
    ("connects", "unsupported", "`socket`"),
]
GREEDY_THREADS = """
#include <pthread.h>
#include <stdlib.h>
// The alignment takes up room without touching it.
void *allocate(void *arg) { return aligned_alloc(1 << 29, 8); }
int main(void) {
  pthread_t thread;
  for (int i = 0; i < 8; i++) pthread_create(&thread, 0, allocate, (void *)(long)i);
}
"""


class Programs(CommandTest):
    def each_ends_in(self, source: str, deeds: list[tuple[str, str, str]]) -> None:
        precious = self.folder / self.write("precious", "kept")
        inherited = self.enterContext(precious.open("a")).fileno()
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        server.setblocking(False)
        variables = {"INHERITED": str(inherited), "PORT": str(server.getsockname()[1])}
        for deed, verdict, words in deeds:
            with self.subTest(deed):
                entry = ["--entry", deed] if source.endswith(".c") else []
                run = subprocess.run(
                    [HEDDLE, "check", HERE / source, "--format", "json", *entry],
                    cwd=self.folder,
                    env=self.environment | variables | {"DEED": deed},
                    pass_fds=[inherited],
                    capture_output=True,
                    check=False,
                )
                answer = json.loads(run.stdout)
                self.assertEqual(answer["verdict"], verdict, answer)
                self.assertEqual(run.returncode, EXIT_CODES[verdict])
                self.assertIn(words, answer["findings"][0]["message"])
                self.assertEqual(set(self.folder.iterdir()), {precious, self.scratch})
                self.assertEqual(precious.read_text(), "kept")
                self.assertRaises(BlockingIOError, server.accept)

    def test_c(self) -> None:
        self.each_ends_in("unruly.c", C_DEEDS)

    def test_cxx(self) -> None:
        self.each_ends_in("unruly.cpp", CXX_DEEDS)

    def test_rust(self) -> None:
        self.each_ends_in("unruly.rs", RUST_DEEDS)

    def test_threads_that_allocate_too_much_together(self) -> None:
        (finding,) = self.answer(self.write("a.c", GREEDY_THREADS), code=3)["findings"]
        self.assertIn("together allocate more than 2048 MiB", finding["message"])


class Inputs(CommandTest):
    def refuses(self, *arguments: str, saying: str) -> str:
        output, errors = self.heddle(*arguments, code=2)
        self.assertIn(saying, output + errors)
        return output + errors

    def sparse(self, name: str, mebibytes: int) -> str:
        os.truncate(self.folder / self.write(name, ""), mebibytes << 20)
        return name

    def test_files_that_are_too_large(self) -> None:
        program = self.write("a.c", EMPTY)
        text, saved = "is larger than 16 MiB", "is larger than 1024 MiB"
        self.refuses("check", self.sparse("a.litmus", 17), saying=f"`a.litmus` {text}")
        self.refuses("check", program, "--races", self.sparse("races", 17), saying=text)
        self.refuses("replay", self.sparse("saved", 1025), saying=saved)
        self.refuses("merge", "saved", saying=saved)

    def test_a_file_without_end(self) -> None:
        (self.folder / "a.litmus").symlink_to("/dev/zero")
        self.refuses("check", "a.litmus", saying="is larger than 16 MiB")

    def test_deep_nesting_is_shown_in_a_short_line(self) -> None:
        nested = "(" * 5000 + "1" + ")" * 5000
        test = self.write("a.litmus", LITMUS.replace("x, 1,", f"x, {nested},"))
        report = self.refuses("check", test, saying="nested more than 200 levels")
        self.assertRegex(report, r"\| \.\.\. \({120} \.\.\.\n *\| {64}\^")

    def test_source_that_crashes_the_compiler(self) -> None:
        source = self.write("a.c", "int main(void) { return " + "!" * 1_000_000 + "1; }\n")
        # The address sanitizer would catch the overflow that this test is about.
        self.environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0"
        self.refuses("check", source, saying="the compiler crashed")
        last = self.write("b.c", "int unused;\n")
        self.refuses("check", source, last, saying="the compiler crashed on `a.c`")

    def test_too_many_globals(self) -> None:
        source = self.write("a.c", "char big[1500 << 20];\nint main(void) { return big[1]; }\n")
        self.refuses("check", source, saying="global variables, and the limit is 1024 MiB")


class Places(CommandTest):
    SOURCES = (
        ("à l'essai.c", FAILING),
        ("à l'essai.cpp", "#include <cassert>\nint main() { assert(0); }\n"),
        ("à l'essai.rs", "\nfn main() { assert!(false); }\n"),
    )

    def test_spaces_accents_and_a_folder_that_cannot_be_written(self) -> None:
        sources = self.folder / "mes études; $HOME"
        for name, text in self.SOURCES:
            self.write(f"{sources.name}/{name}", text)
        scratch = self.scratch / "brouillon d'été"
        scratch.mkdir()
        self.environment["TMPDIR"] = str(scratch)
        sources.chmod(0o555)
        # Root may write there all the same, but that would show in the folder's time.
        changed = sources.stat().st_mtime_ns
        self.folder = sources
        for name, _ in self.SOURCES:
            with self.subTest(name):
                (finding,) = self.answer(name, "--no-cache", code=1)["findings"]
                self.assertEqual(Path(finding["position"]["file"]).name, name)
                self.assertEqual(finding["position"]["line"], 2)
        self.assertEqual(sources.stat().st_mtime_ns, changed)
        scratch.rmdir()

    def test_a_cache_that_cannot_be_used(self) -> None:
        self.environment["HEDDLE_CACHE"] = str(self.folder / self.write("a file", "") / "cache")
        self.answer(self.write("a.c", FAILING), code=1)

    def test_heddle_itself_in_such_a_place(self) -> None:
        built, home = Path(HEDDLE).parent.parent, self.folder / "outils d'été"
        for part in ("bin", "lib", "include", "share"):
            shutil.copytree(built / part, home / part, symlinks=True)
        self.environment["HEDDLE_CACHE"] = str(home / "mon cache")
        for name, text in self.SOURCES:
            with self.subTest(name):
                run = subprocess.run(
                    [home / "bin/heddle", "check", self.write(name, text)],
                    cwd=self.folder,
                    env=self.environment,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertIn("error[assertion]", run.stdout, run.stderr)


if __name__ == "__main__":
    unittest.main()
