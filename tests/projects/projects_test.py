"""Builds with `heddle cc` as a build system would. The variable HEDDLE names the executable."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["HEDDLE"]).resolve().parent
HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
CTEST_VARIABLES = ("CTEST_INTERACTIVE_DEBUG_MODE", "DASHBOARD_TEST_FROM_CTEST")

PREBUILT_SOURCES = ("prebuilt.cpp", "uses_prebuilt.cpp")

BUMP = "int count; void bump(void) { count++; }\n"
SAFE_BUMP = "_Atomic int count; void bump(void) { count++; }\n"
TWO_BUMPS = """
#include <pthread.h>
#include <stdio.h>
#ifndef FIRST
#define FIRST
#endif
#ifndef STATUS
#define STATUS 0
#endif
void bump(void);
void *run(void *arg) { bump(); return arg; }
int main(int argc, char **argv) {
  FIRST;
  pthread_t other;
  pthread_create(&other, 0, run, 0);
  bump();
  pthread_join(other, 0);
  puts("bumped");
  return STATUS;
}
"""
STORE_BUFFERING = """
#include <pthread.h>
#include <stdatomic.h>
atomic_int x, y;
int seen;
void *run(void *arg) {
  atomic_store_explicit(&x, 1, memory_order_relaxed);
  seen = atomic_load_explicit(&y, memory_order_relaxed);
  return arg;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, run, 0);
  atomic_store_explicit(&y, 1, memory_order_relaxed);
  int mine = atomic_load_explicit(&x, memory_order_relaxed);
  pthread_join(other, 0);
  return mine + seen == 0;
}
"""


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" é"))).resolve()
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.environment = {
            name: value for name, value in os.environ.items() if name not in CTEST_VARIABLES
        } | {"PATH": f"{BIN}:{os.environ['PATH']}", "TMPDIR": str(self.scratch)}

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.iterdir()), [], "temporary files were left behind")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def sh(self, command: str, status: int = 0, stdin: str = "", **variables: str) -> str:
        """Returns standard output and standard error together."""
        done = subprocess.run(
            shlex.split(command),
            cwd=self.folder,
            env=self.environment | variables,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}")
        return done.stdout

    def build(self, source: str, flags: str = "", name: str = "program") -> None:
        self.sh(f"heddle cc -x c - -o {name} {flags}", stdin=source)


class Compiler(ProjectTest):
    def test_queries_are_answered_by_clang(self) -> None:
        self.assertIn("clang version", self.sh("heddle-cc --version"))
        self.assertIn("clang version", self.sh("heddle c++ -v"))
        self.assertTrue(Path(self.sh("heddle cc -print-libgcc-file-name").strip()).is_file())
        macros = self.sh("heddle-c++ -O2 -dM -E -x c++ -")
        self.assertIn("__HEDDLE__", macros)
        self.assertNotIn("__OPTIMIZE__", macros)

    def test_dependency_files_name_the_real_output(self) -> None:
        self.write("a.h", "")
        self.write("a.c", '#include "a.h"\n')
        self.assertEqual(self.sh("heddle cc -MM a.c"), "a.o: a.c a.h\n")
        self.sh("heddle cc -MMD -c a.c -o b.o")
        self.assertEqual(self.read("b.d"), "b.o: a.c a.h\n")
        self.sh("heddle cc -MMD -MT goal -MF deps -c a.c")
        self.assertEqual(self.read("deps"), "goal: a.c a.h\n")
        self.assertTrue((self.folder / "a.o").is_file())

    def test_optimisation_and_response_files_keep_a_race(self) -> None:
        self.write("a b.c", BUMP)
        self.write("main.c", TWO_BUMPS)
        self.write("flags", '-O3 -flto -s -static -Wl,--gc-sections,-z,now "a b.c" main.c')
        self.sh("heddle cc @flags")
        self.assertIn("error[race]: `count`", self.sh("./a.out", 1))

    def test_its_own_assembly_is_still_checked(self) -> None:
        self.write("bump.c", BUMP)
        self.sh("heddle cc -S bump.c")
        self.build(TWO_BUMPS, "-x none bump.s")
        self.assertIn("error[race]", self.sh("./program", 1))

    def test_failures_are_a_compilers(self) -> None:
        self.assertIn("expected", self.sh("heddle cc -x c -c -", 1, "int f( {"))
        self.assertIn("undefined symbol: bump", self.sh("heddle cc -x c -", 1, TWO_BUMPS))
        self.assertIn("absent.c", self.sh("heddle cc -c absent.c", 1))
        self.assertIn("`-o` needs a value", self.sh("heddle cc a.c -o", 1))
        self.assertIn("OpenMP", self.sh("heddle cc -fopenmp a.c", 1))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["scratch"])


class Libraries(ProjectTest):
    def test_a_static_library_is_checked(self) -> None:
        self.write("bump.c", BUMP)
        self.sh("heddle cc -c bump.c")
        self.sh("ar rcs libbump.a bump.o")
        self.build(TWO_BUMPS, "-L . -lbump")
        self.assertIn("bump.c:1", self.sh("./program", 1))

    def test_a_shared_library_brings_what_it_needs(self) -> None:
        self.write("inner.c", BUMP.replace("bump", "inner"))
        self.write("outer.c", "void inner(void); void bump(void) { inner(); }")
        self.sh("heddle cc -shared -fPIC inner.c -Wl,-soname,libinner.so -o libinner.so")
        self.sh("heddle cc -shared -fvisibility=hidden outer.c -L. -linner -o libouter.so")
        self.build(TWO_BUMPS, "-L. -louter -louter")
        self.assertIn("inner.c:1", self.sh("./program", 1))
        later = (self.folder / "program").stat().st_mtime + 5
        os.utime(self.folder / "libinner.so", (later, later))
        self.assertIn("libinner.so` has changed", self.sh("./program", 2))

    def test_code_of_another_compiler_is_unsupported_when_reached(self) -> None:
        self.write("bump.c", BUMP)
        self.write("bump.s", '.section .odd,"ax"\n.globl bump\n.type bump,%function\nbump: ret\n')
        self.sh("g++ -x c -fPIC -c bump.c")
        self.sh("ar rcs libstatic.a bump.o")
        self.sh("g++ -shared bump.o -o libdynamic.so")
        for flags in ("-L. -lstatic", "-x none bump.s", "-L. -ldynamic -Wl,-rpath,$ORIGIN"):
            with self.subTest(flags):
                self.build(TWO_BUMPS, flags)
                self.assertIn("a call to `bump`", self.sh("./program", 4))
        self.build(TWO_BUMPS, "'-DFIRST=if (argc) return 0' -L. -lstatic")
        self.assertIn("OK", self.sh("./program", HEDDLE_RUN="check"))

    def test_every_way_into_a_shared_library_is_unsupported(self) -> None:
        prebuilt, user = (shlex.quote(str(HERE / "cases" / name)) for name in PREBUILT_SOURCES)
        flags = f"-L. -Wl,-rpath,{shlex.quote(str(self.folder))}"
        self.sh(f"g++ -shared -fPIC {prebuilt} -o libprebuilt.so")
        self.sh(f"heddle c++ {user} {flags} -lprebuilt -o program")
        self.assertIn("OK", self.sh("./program data"))
        self.assertIn("`Counter::add()` in libprebuilt.so", self.sh("./program virtual", 4))
        self.assertIn("a call into libprebuilt.so", self.sh("./program pointer", 4))
        self.assertIn("a call to `runOnTwoThreads", self.sh("./program threads", 4))
        self.assertIn("while it is loaded", self.sh("./program data", 4, START_EARLY="1"))
        self.assertIn("42", self.sh("./program generator"))
        self.write("direct.cpp", "int answer(); int main() { return answer(); }")
        checked = self.sh("heddle check direct.cpp --no-cache -- -L . -lprebuilt", 4)
        self.assertIn("a call to `answer()`", checked)


class Runs(ProjectTest):
    def test_a_program_with_threads_shows_its_output_and_its_verdict(self) -> None:
        self.build(SAFE_BUMP + TWO_BUMPS)
        self.assertRegex(self.sh("./program"), "^bumped\nOK: .* 2 complete")
        self.assertIn("OK", self.sh("./program", HEDDLE_RUN="plain"))

    def test_options_and_the_exit_status(self) -> None:
        self.build(STORE_BUFFERING)
        self.assertIn("exits with status 1", self.sh("./program", 1))
        result = json.loads(self.sh("./program", HEDDLE_OPTIONS="--model sc --format json"))
        self.assertEqual((result["verdict"], result["executions"]), ("ok", 3))
        self.assertIn("unknown option `--mode`", self.sh("./program", 2, HEDDLE_OPTIONS="--mode"))
        self.assertIn("auto, check or plain", self.sh("./program", 2, HEDDLE_RUN="yes"))

    def test_a_program_reads_its_own_options(self) -> None:
        first = "while (getopt(argc, argv, \"n:\") > 0) if (*optarg == '\\''7'\\'') return 9"
        self.build(SAFE_BUMP + TWO_BUMPS, f"-include unistd.h '-DFIRST={first}'")
        self.assertIn("OK", self.sh("./program -n 1"))
        self.assertEqual(self.sh("./program -n 1 -n 7", 9), "")

    def test_a_program_may_go_through_its_environment(self) -> None:
        first = "extern char **environ; for (char **each = environ; *each; each++) argc += **each"
        self.build(SAFE_BUMP + TWO_BUMPS, f"'-DFIRST={first}'")
        self.assertIn("OK", self.sh("./program"))

    def test_one_thread_keeps_its_output_and_status(self) -> None:
        self.build('#include <stdio.h>\nint main(void) { printf("%zu", sizeof(int)); return 77; }')
        self.assertEqual(self.sh("./program", 77), "4")
        self.assertIn("exits with status 77", self.sh("./program", 1, HEDDLE_RUN="check"))

    def test_a_plain_run_keeps_the_counts_of_its_loops(self) -> None:
        self.build(
            "#include <stdio.h>\nstatic int read;\n"
            "int main(void) { for (int i = 0; i < 3 && getchar() != EOF; i++) read++;"
            ' printf("%d", read); }'
        )
        self.assertEqual(self.sh("./program", stdin="abcdef", HEDDLE_RUN="plain"), "3")

    def test_one_thread_is_checked_all_the_same(self) -> None:
        self.build("#include <stdlib.h>\nint main(void) { int *p = malloc(4); p[1] = 0; }")
        self.assertIn("error[out-of-bounds]", self.sh("./program", 1))
        self.assertEqual(self.sh("./program", HEDDLE_RUN="plain"), "")

    def test_a_time_limit_holds_for_one_thread(self) -> None:
        self.build("int main(void) { for (volatile long i = 0;; i++) {} }")
        self.assertIn("INCOMPLETE", self.sh("./program", 3, HEDDLE_OPTIONS="--timeout 0.1"))

    def test_every_choice_is_checked_without_a_thread(self) -> None:
        self.build("#include <heddle/heddle.h>\nint main(void) { return heddle_choose(3) == 2; }")
        self.assertIn("exits with status 1", self.sh("./program", 1))

    def test_a_generator_runs_and_says_that_it_is_not_checked(self) -> None:
        self.sh(f"heddle c++ {shlex.quote(str(HERE / 'cases/generator.cpp'))} -o generator")
        said = self.sh("./generator out.txt", stdin="b a b")
        self.assertIn("`generator` is NOT CHECKED", said)
        self.assertEqual(self.read("out.txt"), "a 1\nb 2\n")
        said = self.sh("./generator again.txt", 4, CTEST_INTERACTIVE_DEBUG_MODE="1")
        self.assertIn("UNSUPPORTED", said)
        self.assertFalse((self.folder / "again.txt").exists())

    def test_no_thread_runs_unchecked(self) -> None:
        self.build(BUMP + TWO_BUMPS, "'-DFIRST=fopen(argv[0], \"r\")'")
        self.assertIn("unsupported: Heddle cannot model a call to `fopen`", self.sh("./program", 4))

    def test_no_forked_child_runs_unchecked(self) -> None:
        self.sh(f"heddle cc {shlex.quote(str(HERE / 'cases/forks.c'))} -o program")
        for way in ("execl", "execvp", "system"):
            self.assertIn("from the tool", self.sh(f"./program {way}"))
        for way in ("shares", "leaves"):
            self.assertIn("a forked child ran unchecked", self.sh(f"./program {way}", 4))
        self.sh("./program shares", HEDDLE_RUN="plain")
        self.assertIn("child starts a thread", self.sh("./program thread", 4, HEDDLE_RUN="plain"))
        self.assertIn("a library started a thread", self.sh("./program timer", 4))

    def test_a_probe_hears_nothing_from_heddle(self) -> None:
        self.build(SAFE_BUMP + TWO_BUMPS, "-DSTATUS=argc-1", "conftest")
        self.assertEqual(self.sh("./conftest"), "bumped\n")
        self.assertEqual(self.sh("./conftest a b", 2), "bumped\n")
        self.build(
            '#include <stdio.h>\nint main(void) { fputs("8", fopen("v", "w")); }', "", "cmTC_1"
        )
        self.assertEqual(self.sh("./cmTC_1", HEDDLE_OPTIONS="--format json"), "")
        self.assertEqual(self.read("v"), "8")


class GoogleTest(ProjectTest):
    def test_each_test_has_its_own_verdict(self) -> None:
        source = shlex.quote(str(HERE / "cases/features.cpp"))
        self.sh(f"heddle c++ {source} -lgmock_main -lgmock -lgtest -o features")
        result = json.loads(self.sh("./features", 1, HEDDLE_OPTIONS="--format json --timeout 60"))
        tests = {test["name"]: test for test in result["tests"]}
        failing = {
            "Plain.Throws": ("assertion", "out of cheese"),
            "Plain.Dies": ("unsupported", "a death test"),
            "Threads.LoseAnUpdate": ("assertion", "an update was lost"),
            "Threads.FailInAThread": ("assertion", "T2 fails here"),
            "Threads.BookkeepingHidesNoRace": ("race", "`data`"),
            "Fixture.FailsInTearDown": ("assertion", "steps_"),
            "Mock.SeesBothOrders": ("assertion", "Function call: put(2)"),
            "Mock.IsNeverCalled": ("assertion", "the expectation at"),
            "Mock.HidesNoRace": ("race", "`data`"),
            "Each/Order.ForbidsStoreBuffering/1": ("assertion", "sawX + sawY"),
        }
        for name, (verdict, text) in failing.items():
            with self.subTest(name):
                self.assertEqual(tests[name]["verdict"], verdict)
                self.assertIn(text, json.dumps(tests[name]["findings"][0]))
                self.assertIn("features.cpp", tests[name]["findings"][0]["position"]["file"])
        self.assertNotIn("guard variable", json.dumps(tests["Threads.FailInAThread"]["findings"]))
        passing = {name for name, test in tests.items() if test["verdict"] == "ok"}
        self.assertEqual(len(passing), 8)
        self.assertEqual(tests["Threads.BookkeepingAddsNoExecution"]["executions"], 1)
        self.assertEqual(tests["Mock.IsSharedByThreads"]["executions"], 2)
        self.assertEqual(tests["Each/Order.ForbidsStoreBuffering/0"]["executions"], 3)
        self.assertIn("a goal of one test", json.dumps(tests["Fixture.Passes"]["assumptions"]))
        self.assertNotIn("a goal of one test", json.dumps(tests["Plain.Passes"]["assumptions"]))

        (saved,) = (self.folder / "features.checkpoints").glob("*LoseAnUpdate*")
        self.assertIn("an update was lost", self.sh(f"heddle replay {shlex.quote(str(saved))}", 1))
        self.assertIn("Fixture.\n  Passes\n", self.sh("./features --gtest_list_tests"))
        self.assertIn("[  SKIPPED ]", self.sh("./features --gtest_filter=*Skips"))
        self.assertIn("... ignored", self.sh("./features --gtest_filter=*DISABLED*"))
        self.sh("./features --gtest_filter=*DISABLED* --gtest_also_run_disabled_tests", 1)
        # No shard but the first would run the one test that a process is given.
        self.sh(
            "./features --gtest_filter=*Lose*", 1, GTEST_TOTAL_SHARDS="2", GTEST_SHARD_INDEX="1"
        )

    def test_a_main_that_starts_a_thread_first(self) -> None:
        source = shlex.quote(str(HERE / "cases/own_main.cpp"))
        self.sh(f"heddle c++ {source} -lgtest -o own")
        self.assertEqual(self.sh("./own --gtest_list_tests"), "Early.\n  Adds\n  Assumes\n")
        self.assertRegex(self.sh("./own", 1), r"Adds \.\.\. ok.*\n.*Assumes \.\.\. FAILED")
        self.assertIn("checked as a whole", self.sh("./own", 1, HIDE_ARGUMENTS="1"))
        capped = self.sh("./own --gtest_filter=*Adds", 3, HEDDLE_OPTIONS="--max-memory 1")
        self.assertIn("the tests together reached their memory limit of 1 MiB", capped)


class Samples(ProjectTest):
    def test_make(self) -> None:
        shutil.copytree(EXAMPLES / "make_project", self.folder, dirs_exist_ok=True)
        self.assertIn("OK: no bug", self.sh("make 'CC=heddle cc' check"))
        (self.folder / "tally.c").touch()
        said = self.sh("make 'CC=heddle cc' CPPFLAGS=-DLOSE_UPDATES check", 2)
        self.assertIn("exits with status 1", said)

    def test_cmake_and_google_test(self) -> None:
        source = shlex.quote(str(EXAMPLES / "cmake_project"))
        options = "-DCMAKE_CXX_COMPILER=heddle-c++ -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"
        self.sh(f"cmake -S {source} -B out -G Ninja {options}")
        self.sh("cmake --build out")
        self.assertIn("0 tests failed out of 3", self.sh("ctest --test-dir out"))
        self.sh("cmake out -DRELAXED=ON -DBUILD_SHARED_LIBS=ON")
        self.sh("cmake --build out")
        said = self.sh("ctest --test-dir out --output-on-failure", 8)
        self.assertIn("1 tests failed out of 3", said)
        self.assertIn("error[race]: `box.letter_`", said)


if __name__ == "__main__":
    unittest.main()
