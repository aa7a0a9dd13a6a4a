"""`heddle lin` and the checks inside tests. The variable HEDDLE names `heddle`."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HEDDLE = Path(os.environ["HEDDLE"]).resolve()
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXAMPLES = ROOT / "examples/lin"
ADAPTERS = HERE / "adapters"
STACK = EXAMPLES / "treiber_stack.c"
NOT_LINEARIZABLE = "not-linearizable"


class LinTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def run_program(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def answer(self, verdict: str, *arguments: str | Path) -> Any:  # noqa: ANN401
        run = self.run_program(HEDDLE, *arguments, "--format", "json")
        answer = json.loads(run.stdout)
        self.assertEqual(answer["verdict"], verdict, f"{arguments}: {answer['findings']}")
        return answer

    def lin(self, verdict: str, adapter: Path, options: str = "") -> Any:  # noqa: ANN401
        return self.answer(verdict, "lin", adapter, "--no-cache", *options.split())

    def message(self, verdict: str, adapter: Path, options: str = "") -> str:
        return str(self.lin(verdict, adapter, options)["findings"][0]["message"])

    def calls(self, answer: Any) -> list[str]:  # noqa: ANN401
        calls = answer["findings"][0]["history"]["calls"]
        return [f"T{call['thread']} {call['call']} {call['result']}".strip() for call in calls]


class Examples(LinTest):
    def test_stack(self) -> None:
        self.lin("ok", STACK, "--spec stack --ops 3")
        self.lin("ok", STACK, "--spec stack --threads 3 --ops 1")
        self.lin("race", STACK, "-DWEAK_ORDER")
        self.lin("ok", STACK, "-DWEAK_ORDER --model tso")
        self.lin(NOT_LINEARIZABLE, STACK, "-DWRONG_RESULT --spec stack")
        lost = self.lin(NOT_LINEARIZABLE, STACK, "-DLOST_UPDATE --ops 3")
        self.assertEqual(self.calls(lost), ["T1 insert(0)", "T2 insert(1)"])
        self.assertIn("is not a queue", self.message(NOT_LINEARIZABLE, STACK, "--spec queue"))

    def test_aba(self) -> None:
        self.lin("use-after-free", STACK, "-DABA")
        guarded = EXAMPLES / "guarded_stack.c"
        answer = self.lin(NOT_LINEARIZABLE, guarded, "--reuse-addresses")
        self.assertEqual(self.calls(answer), ["T1 delete() 0", "T2 delete() 0", "T2 insert(1)"])
        # With one call each, the block must pass from one thread to another.
        self.lin(NOT_LINEARIZABLE, guarded, "--threads 3 --ops 1")
        self.lin("ok", guarded, "--ops 1")
        self.lin("ok", guarded, "--no-reuse-addresses")

    def test_queue(self) -> None:
        queue = EXAMPLES / "michael_scott_queue.c"
        self.lin("ok", queue, "--spec queue --ops 3")
        self.lin("use-after-free", queue, "-DABA")
        self.lin("race", queue, "-DWEAK_ORDER")
        self.lin(NOT_LINEARIZABLE, queue, "-DLOST_UPDATE")
        wrong = self.lin(NOT_LINEARIZABLE, queue, "-DWRONG_RESULT")
        self.assertIn("--delete-may-fail", wrong["findings"][0]["help"])
        self.lin("ok", queue, "-DWRONG_RESULT --spec queue --delete-may-fail")
        self.lin(NOT_LINEARIZABLE, queue, "-DLOST_UPDATE --delete-may-fail")

    def test_ring(self) -> None:
        ring = EXAMPLES / "bounded_ring.c"
        self.lin("ok", ring, "--spec queue")
        self.lin(NOT_LINEARIZABLE, ring, "-DABA")
        self.lin("race", ring, "-DWEAK_ORDER")
        self.lin("race", ring, "-DLOST_UPDATE")
        self.lin(NOT_LINEARIZABLE, ring, "-DWRONG_RESULT --insert-may-fail")
        self.lin(NOT_LINEARIZABLE, ring, "-DWRONG_RESULT --delete-may-fail")
        self.lin("ok", ring, "-DWRONG_RESULT --spec queue --insert-may-fail --delete-may-fail")

    def test_set(self) -> None:
        bits = EXAMPLES / "bit_set.c"
        self.lin("ok", bits, "--spec set --all-ids")
        self.lin(NOT_LINEARIZABLE, bits, "-DABA")
        self.lin("race", bits, "-DWEAK_ORDER")
        self.lin("ok", bits, "--spec queue --threads 1")
        self.lin(NOT_LINEARIZABLE, bits, "--spec queue --threads 1 --all-ids")
        self.lin(NOT_LINEARIZABLE, bits, "-DLOST_UPDATE --contents-only")
        self.lin(NOT_LINEARIZABLE, bits, "-DWRONG_RESULT --ops 1 --prefill 1")
        self.lin("ok", bits, "-DWRONG_RESULT --ops 1 --prefill 1 --contents-only")

    def test_report(self) -> None:
        text = self.run_program(HEDDLE, "lin", STACK, "-DLOST_UPDATE", "--no-cache").stdout
        client = "    T1           T2\n    insert(0)\n    |            insert(1)\n"
        parts = [client, "it ends with {1}", "T1's insert(0), T2's insert(1): it ends with {0, 1}."]
        places = [text.index(part) for part in (*parts, "call insert(0)", "[treiber_stack.c:")]
        self.assertEqual(places, sorted(places))


class Orders(LinTest):
    def test_results_that_only_the_timing_rules_out(self) -> None:
        for model in ("rc11", "ra", "tso", "sc"):
            options = f"--prefill 0 --model {model}"
            answer = self.lin(NOT_LINEARIZABLE, ADAPTERS / "late_reader.c", options)
            self.assertIn("timing", answer["findings"][0]["message"])
            delete, insert, _ = answer["findings"][0]["history"]["calls"]
            self.assertEqual((delete["call"], delete["result"]), ("delete()", "-1"))
            self.assertLess(insert["end"], delete["begin"])

    def test_a_stale_load_is_no_fault_where_an_order_would_rule_it_out(self) -> None:
        self.lin("ok", ADAPTERS / "late_reader.c", "-DPROMPT --ops 3")

    def test_each_call_may_fail_spuriously(self) -> None:
        # The runtime makes all calls from one place, which must not pass for a retry loop.
        answer = self.lin("assertion", ADAPTERS / "two_failures.c", "--insert-may-fail --threads 1")
        self.assertEqual(self.calls(answer), ["T1 insert(0) 0", "T1 insert(1)"])

    def test_hangs_and_memory_errors_show_their_client(self) -> None:
        for macro, verdict in (("HANGS", "deadlock"), ("OVERRUNS", "out-of-bounds")):
            answer = self.lin(verdict, ADAPTERS / "faulty.c", f"-D{macro}")
            self.assertFalse(answer["findings"][0]["history"]["calls"][-1]["finished"])

    def test_declared_races_restart_the_search_and_hide_nothing(self) -> None:
        racy = ADAPTERS / "plain_peek.c"
        (self.folder / "races").write_text("delete\n")
        self.lin("race", racy)
        assumptions = self.lin("ok", racy, "--races races --spec set")["assumptions"]
        texts = " ".join(assumption["text"] for assumption in assumptions)
        self.assertIn("declared by `delete`", texts)
        self.assertIn("these statistics decide nothing", texts)
        self.lin(NOT_LINEARIZABLE, racy, "--races races -DTRUSTS_THE_PEEK")

    def test_retries_that_start_afresh(self) -> None:
        adapter = ADAPTERS / "assembly_stack.c"
        if os.uname().machine != "x86_64":
            self.skipTest("the adapter has x86's assembly")
        every = self.lin("ok", adapter, "--spec stack")
        fewer = self.lin("ok", adapter, "--spec stack -DAFRESH")
        self.assertLess(fewer["executions"], every["executions"])
        self.lin(NOT_LINEARIZABLE, adapter, "-DAFRESH -DUNTAGGED --ops 3")
        self.lin("ok", adapter, "--spec stack -DAFRESH --ops 3")


class Adapters(LinTest):
    @unittest.skipUnless(os.uname().machine == "x86_64", "it has x86's assembly")
    def test_assembly_acts_as_on_the_processor(self) -> None:
        program = HERE / "locked_exchanges.c"
        self.answer("ok", "check", program)
        self.assertEqual(self.run_program("cc", program, "-o", "native").returncode, 0)
        self.assertEqual(self.run_program(self.folder / "native").returncode, 0)
        self.answer("unsupported", "check", program, '-DLOCK=""')

    def test_missing_and_malformed_functions(self) -> None:
        adapter = self.folder / "adapter.c"
        adapter.write_text("int *init(void) { return 0; }\nvoid insert(int *s, int id) {}\n")
        message = self.message("error", adapter)
        self.assertIn("lacks functions:\n  int delete(S *s)\n  int dump_structure", message)
        adapter.write_text("int *init(void) { return 0; }\nvoid insert(int *s) {}\n")
        self.assertRegex(
            self.message("error", adapter), r"`insert` \(.*adapter.c:2\) must have the form"
        )

    def test_a_refusal_needs_a_full_structure(self) -> None:
        ring = ADAPTERS / "status_ring.c"
        for statuses in ("-DDONE=1 -DFULL=0", "-DDONE=0 -DFULL=-1", "-DDONE=s->tail -DFULL=-1"):
            self.lin("ok", ring, f"--spec queue {statuses}")
            for room in ("0", "s->tail<2"):
                self.lin(NOT_LINEARIZABLE, ring, f"--spec queue {statuses} -DHAS_ROOM={room}")

    def test_a_set_gets_its_ids_in_other_orders(self) -> None:
        ring, options = ADAPTERS / "status_ring.c", "-DDONE=1 -DFULL=1 -DHAS_ROOM=id>=s->tail"
        self.lin("ok", ring, f"{options} --threads 1 --spec queue")
        self.lin(NOT_LINEARIZABLE, ring, f"{options} --threads 1 --spec set")

    def test_results_must_be_deterministic(self) -> None:
        for source in ("rand()", "time(0)", "heddle_choose(2)", "fails_weakly()"):
            message = self.message("error", ADAPTERS / "faulty.c", f"-DRESULT={source}")
            self.assertIn("the adapter is not deterministic when run sequentially", message)
        self.lin("ok", ADAPTERS / "faulty.c", "-DRESULT=rand()*0")

    def test_a_run_that_the_spec_forbids_is_a_bug_even_if_others_differ(self) -> None:
        options = "-DDONE=1 -DFULL=1 -DHAS_ROOM=!__heddle_choose(2) --spec queue"
        self.lin(NOT_LINEARIZABLE, ADAPTERS / "status_ring.c", options)

    def test_a_bag_may_give_any_id(self) -> None:
        bag = ADAPTERS / "slots.c"
        self.assertIn(
            "--spec bag", self.lin(NOT_LINEARIZABLE, bag, "--spec set")["findings"][0]["help"]
        )
        self.lin("ok", bag, "--spec bag --delete-may-fail")
        self.lin(NOT_LINEARIZABLE, bag, "--spec bag --delete-may-fail -DKEEPS")

    def test_an_uninitialised_result(self) -> None:
        self.lin("uninitialised", ADAPTERS / "faulty.c", "-DFORGETS")

    def test_an_operation_must_return(self) -> None:
        for way in ("exit(0)", "pthread_exit(0)"):
            message = self.message("error", ADAPTERS / "faulty.c", f"-DRESULT=({way},0)")
            self.assertIn("in place of returning", message)

    def test_bad_options(self) -> None:
        for options, words in (
            ("--spec heap", "needs stack, queue, set or bag"),
            ("--threads 5 --ops 4", "5 threads of 4 calls are too many"),
            ("--threads 0", "--threads needs a whole number"),
            ("--prefill 99", "from 0 to 16"),
            ("--insert-may-fail", "needs `insert` to return"),
            ("--emit-clients /dev/null/clients", "cannot write to"),
        ):
            self.assertIn(words, self.message("error", STACK, options))

    def test_cxx_and_rust(self) -> None:
        for name in ("locked_queue.cpp", "locked_queue.rs"):
            self.answer("ok", "lin", ADAPTERS / name, "--spec", "queue")
            self.answer(NOT_LINEARIZABLE, "lin", ADAPTERS / name, "--spec", "stack")

    def test_emitted_clients_stand_alone(self) -> None:
        adapter = ADAPTERS / "locked_queue.cpp"
        self.answer("ok", "lin", adapter, "--ops", "1", "--emit-clients", "clients")
        clients = sorted((self.folder / "clients").iterdir())
        self.assertEqual(len(clients), 15)
        built = self.run_program("c++", clients[-1], "-pthread", "-o", "client")
        self.assertEqual(built.returncode, 0, built.stderr)
        self.assertEqual(self.run_program(self.folder / "client").returncode, 0)


class Generator(LinTest):
    OPTIONS = f"-p {ADAPTERS / 'generator_style.c'} -t 2 -o 2 -N stack".split()

    def test_its_options_and_adapters(self) -> None:
        folders = ("-I", f"{self.folder}:{ADAPTERS}")
        self.answer("ok", "lin", *self.OPTIONS, *folders, "-s", "stack")
        self.answer(NOT_LINEARIZABLE, "lin", *self.OPTIONS, *folders, "-s", "queue")

    def test_rounds_bound_the_search(self) -> None:
        options = (*self.OPTIONS, "-I", f"-I {ADAPTERS}")
        answer = self.answer("incomplete", "lin", *options, "-r", "9")
        self.assertIn("9 rounds", answer["findings"][-1]["message"])
        fewer = self.answer("incomplete", "lin", *options, "-r", "1")
        self.assertLess(fewer["executions"], answer["executions"])
        self.answer(NOT_LINEARIZABLE, "lin", *options, "-DSPLIT", "-r", "2")


class Searches(LinTest):
    def test_workers_and_resuming_change_no_count(self) -> None:
        options = "--spec stack --ops 3"
        alone = self.lin("ok", STACK, f"{options} -j 1")["executions"]
        self.assertEqual(self.lin("ok", STACK, f"{options} -j 3")["executions"], alone)
        self.lin("incomplete", STACK, f"{options} --resume rest --max-executions 5000")
        self.assertEqual(self.lin("ok", STACK, f"{options} --resume rest")["executions"], alone)

    def test_a_failure_is_saved_and_replays(self) -> None:
        environment = os.environ | {"HEDDLE_CACHE": str(self.folder / "cache")}
        command = [str(HEDDLE), "lin", str(ADAPTERS / "late_reader.c"), "--prefill=0"]
        command += ["--format", "json"]
        run = subprocess.run(command, env=environment, capture_output=True, check=False)
        found = json.loads(run.stdout)
        replayed = self.answer(NOT_LINEARIZABLE, "replay", found["checkpoint"])
        self.assertTrue(replayed["replayed"])
        self.assertEqual(replayed["findings"][0]["history"], found["findings"][0]["history"])


class OwnOperations(LinTest):
    def test_a_map_against_its_model(self) -> None:
        self.answer("ok", "check", EXAMPLES / "small_map.cpp")
        answer = self.answer(NOT_LINEARIZABLE, "check", EXAMPLES / "small_map.cpp", "-DSTALE_SIZE")
        self.assertIn("T2 size() 0", self.calls(answer))

    def test_cxx(self) -> None:
        program = HERE / "own_operations.cpp"
        for case, verdict, words in (
            ("", "ok", ""),
            ("second", NOT_LINEARIZABLE, "no order of the calls"),
            ("chosen", NOT_LINEARIZABLE, "no order of the calls"),
            ("model", NOT_LINEARIZABLE, "differs from its model"),
            ("prefill", "error", "prefill names `add(3)`, but the calls are add(1) add(2) get()"),
            ("after", "assertion", "the test goes on"),
        ):
            os.environ["CASE"] = case
            findings = self.answer(verdict, "check", program)["findings"]
            self.assertIn(words, findings[0]["message"] if findings else "")

    def test_cxx_without_heddle(self) -> None:
        flags = ("-std=c++17", "-Wall", "-Wextra", "-Werror", "-I", ROOT / "include")
        built = self.run_program("c++", *flags, HERE / "own_operations.cpp", "-o", "plain")
        self.assertEqual(built.returncode, 0, built.stderr)
        for case, errors in (
            ("", ""),
            ("model", "heddle::lin: get() returns 3, and on the model 0\n"),
        ):
            os.environ["CASE"] = case
            self.assertEqual(self.run_program(self.folder / "plain").stderr, errors)

    def test_in_google_test(self) -> None:
        flags = (HERE / "google_test.cpp", "-lgtest", "-lgtest_main", "-o", "tests")
        built = self.run_program(HEDDLE, "c++", *flags)
        self.assertEqual(built.returncode, 0, built.stderr)
        for name, code, words in (("Adds", 0, "10 clients"), ("LosesAnUpdate", 1, "each order")):
            run = self.run_program(self.folder / "tests", f"--gtest_filter=*.{name}")
            self.assertEqual(run.returncode, code, run.stdout + run.stderr)
            self.assertIn(words, run.stdout + run.stderr)

    def test_rust(self) -> None:
        for part in ("tests/lin/crate", "rust/heddle"):
            shutil.copytree(
                ROOT / part, self.folder / part, ignore=shutil.ignore_patterns("target")
            )
        manifest = ("--manifest-path", "tests/lin/crate/Cargo.toml")
        cargo = (HEDDLE.with_name("cargo-heddle"), "heddle", *manifest, "--timeout", "300")
        run = self.run_program(*cargo, "--lib", "--format", "json")
        tests = json.loads(run.stdout.splitlines()[-1])["tests"]
        self.assertEqual(len(tests), 7)
        for test in tests:
            self.assertEqual(test["verdict"], test["name"].split("::")[0].replace("_", "-"), test)
        plain = self.run_program("cargo", "test", *manifest, "ok::")
        self.assertIn("3 passed", plain.stdout, plain.stderr)


if __name__ == "__main__":
    unittest.main()
