"""Saved files in a moved folder and under another Heddle. HEDDLE names the executable."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from cli_test import EMPTY, HEDDLE, CommandTest

RELEASED = Path(__file__).resolve().parent / "released"
PROGRAMS = Path(__file__).resolve().parent / "programs"
PREFIX = Path(HEDDLE).parent.parent
MAIL = ("mail.c", "-DLETTER=42", "--no-fix")
OTHER_HEDDLE = "no longer fits: another build of Heddle saved it"

Answer = dict[str, Any]


class StoredTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.root = self.folder
        self.folder = self.root / "first"
        shutil.copytree(RELEASED, self.folder)

    def move(self) -> None:
        (self.root / "elsewhere").mkdir()
        self.folder = self.folder.rename(self.root / "elsewhere/second")

    def run_json(self, *arguments: str, code: int) -> Answer:
        return dict(json.loads(self.heddle(*arguments, "--format", "json", code=code)[0]))

    def assert_replays(self, file: str) -> None:
        answer = self.run_json("replay", file, "--no-fix", code=1)
        self.assertEqual((answer["replayed"], answer.get("remarks")), (True, None))

    def assert_searches_again(self, file: str, saying: str) -> Answer:
        before = (self.folder / file).read_bytes()
        answer = self.run_json("replay", file, "--no-fix", code=1)
        self.assertEqual((answer["verdict"], answer["replayed"]), ("assertion", False))
        self.assertIn(saying, answer["remarks"][0])
        self.assertEqual((self.folder / file).read_bytes(), before)
        return answer

    def assert_starts_again(self, file: str, saying: str, *arguments: str) -> None:
        """Ten executions in all show that none of the file's hundred counts."""
        before = (self.folder / file).read_bytes()
        command = (*arguments, "--resume", file)
        answer = self.answer(*command, "--max-executions", "10", code=3)
        self.assertEqual(answer["executions"], 10)
        self.assertIn(saying, answer["remarks"][0])
        self.assertEqual((self.folder / answer["remarks"][0].split("`")[-2]).read_bytes(), before)
        answer = self.answer(*command, code=0)
        self.assertEqual((answer["executions"], answer.get("remarks")), (120, None))

    def refuses(self, saying: str, *arguments: str) -> None:
        self.assertIn(saying, self.heddle(*arguments, code=2)[1])


class FirstRelease(StoredTest):
    def test_checkpoints(self) -> None:
        for file in ("mail.checkpoint", "options.checkpoint"):
            answer = self.assert_searches_again(file, OTHER_HEDDLE)
            self.assertEqual(answer["findings"][0]["position"]["line"], 18)

    def test_checkpoint_apart_from_its_sources(self) -> None:
        (self.folder / "mail.checkpoint").rename(self.root / "downloaded")
        self.assert_searches_again("../downloaded", OTHER_HEDDLE)
        self.folder = self.root
        self.refuses("`mail.c` is gone", "replay", "downloaded")
        self.assert_searches_again("first/options.checkpoint", OTHER_HEDDLE)

    def test_checkpoint_of_an_edited_source(self) -> None:
        self.write("mail.c", EMPTY)
        self.refuses("is stale: `mail.c` has changed", "replay", "mail.checkpoint")

    def test_checkpoint_of_a_test_executable(self) -> None:
        self.refuses("/out/mail` is gone", "replay", "test.checkpoint")
        (self.folder / "out").mkdir()
        self.heddle("cc", "mail.c", "-DLETTER=42", "-o", "out/mail", code=0)
        self.assert_searches_again("test.checkpoint", OTHER_HEDDLE)

    def test_debugger_gets_the_failure_that_is_found_again(self) -> None:
        before = (self.folder / "mail.checkpoint").read_bytes()
        gdb = ("-nx", "-batch", "-ex", "print data")
        output, _ = self.heddle("replay", "mail.checkpoint", "--debug", "--", *gdb, code=0)
        self.assertRegex(output, r"\n#\d+ .*main \(.*mail.c:18\n")
        self.assertEqual((self.folder / "mail.checkpoint").read_bytes(), before)

    def test_resume_files(self) -> None:
        self.write("tickets.resume.old", "mine")
        self.assert_starts_again("tickets.resume", OTHER_HEDDLE, "tickets.c")
        self.assertEqual((self.folder / "tickets.resume.old").read_text(), "mine")
        options = ("--spurious-wakeups", "--reuse-addresses", "--model", "sc")
        self.assert_starts_again("options.resume", OTHER_HEDDLE, "tickets.c", *options)

    def test_resume_file_of_another_check(self) -> None:
        self.refuses("of another program", "check", *MAIL, "--resume", "tickets.resume")
        self.refuses("`model=sc`", "check", "tickets.c", "--resume", "options.resume")
        for file in ("tickets.resume", "options.resume"):
            self.assertEqual((self.folder / file).read_bytes(), (RELEASED / file).read_bytes())

    def test_shards(self) -> None:
        merged = self.run_json("merge", "shard1.json", "shard2.json", code=0)
        self.assertEqual((merged["verdict"], merged["executions"]), ("ok", 120))
        self.write("new.json", json.dumps(self.answer("tickets.c", "--shard", "2/2", code=3)))
        self.refuses("are of different builds of Heddle", "merge", "shard1.json", "new.json")


class Moves(StoredTest):
    def save_rest(self, *arguments: str) -> None:
        self.answer(*arguments, "--resume", "state", "--max-executions", "100", code=3)

    def use_another_runtime(self) -> None:
        """One that differs in a message alone."""
        code = (PREFIX / "lib/libheddle-runtime.so").read_bytes()
        other = code.replace(b"no checkpoint is saved", b"no checkpoint is SAVED")
        self.assertNotEqual(other, code)
        (self.root / "libheddle-runtime.so").write_bytes(other)
        self.environment["LD_LIBRARY_PATH"] = str(self.root)

    def test_checkpoints_need_no_search(self) -> None:
        self.write("include/letter.h", "#define LETTER 7\nstatic int unused;\n")
        self.answer("mail.c", "-Iinclude", "--checkpoint=c", "--", "-includeletter.h", code=1)
        shutil.copy(PROGRAMS / "stale.rs", self.folder)
        self.answer("stale.rs", "--no-fix", "--checkpoint=rust", code=1)
        self.move()
        self.assert_replays("c")
        self.assert_replays("rust")
        self.write("include/letter.h", "#define LETTER 8\n")
        self.refuses("`include/letter.h`, has changed", "replay", "c")

    def test_checkpoint_with_absolute_paths(self) -> None:
        self.write("include/letter.h", "#define LETTER 7\n")
        flags = (f"-I{self.folder}/include", "--", "-includeletter.h")
        self.answer(f"{self.folder}/mail.c", "--no-fix", "--checkpoint=saved", *flags, code=1)
        self.move()
        self.assert_searches_again("saved", "the same sources now give other code")

    def test_new_search_samples_as_the_first_did(self) -> None:
        needle = shutil.copy(PROGRAMS / "needle.c", self.folder)
        self.answer(str(needle), "--sample=5000", "--no-fix", "--checkpoint=saved", code=1)
        self.move()
        self.assert_searches_again("saved", "the same sources now give other code")

    def test_executable_moves_with_its_folder(self) -> None:
        self.heddle("cc", "mail.c", "-DLETTER=42", "-o", "mail", code=0)
        environment = self.environment | {"HEDDLE_OPTIONS": "--no-fix --checkpoint saved"}
        subprocess.run(
            ["./mail"], cwd=self.folder, env=environment, capture_output=True, check=False
        )
        self.move()
        self.assert_replays("saved")

    def test_crate_moves_with_its_target_folder(self) -> None:
        def cargo(*arguments: str, code: int) -> str:
            process = subprocess.run(
                [PREFIX / "bin/cargo-heddle", "heddle", "--offline", "--no-fix", *arguments],
                cwd=self.folder,
                env=self.environment,
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(process.returncode, code, process.stdout + process.stderr)
            return process.stdout

        self.environment.pop("CARGO_TARGET_DIR", None)
        manifest = '[package]\nname = "mail"\nversion = "0.1.0"\nedition = "2021"\n'
        self.write("Cargo.toml", manifest + "[features]\nother = []\n")
        source = (PROGRAMS / "stale.rs").read_text()
        self.write("src/lib.rs", source.replace("fn main", "#[test]\nfn delivers"))
        cargo(code=1)
        (saved,) = self.folder.glob("target/heddle/checkpoints/*")
        shutil.copy(saved, self.folder / "saved")
        self.move()
        self.assert_replays("saved")
        self.assertIn("replayed from its checkpoint", cargo(code=1))

        # As under another rustc, the executable's folder gets another name.
        shutil.rmtree(self.folder / "target")
        cargo("--no-run", "--features=other", code=0)
        self.assert_searches_again("saved", "the executable here has other code")

    def test_resume_file_goes_on(self) -> None:
        self.save_rest("tickets.c")
        self.move()
        answer = self.answer("tickets.c", "--resume", "state", "--max-executions", "10", code=3)
        self.assertEqual(answer["executions"], 110)

    def test_heddle_at_another_path(self) -> None:
        prefix = self.root / "a prefix with a longer name"
        (prefix / "bin").mkdir(parents=True)
        shutil.copy(HEDDLE, prefix / "bin")
        for folder in ("lib", "include", "share"):
            (prefix / folder).symlink_to(PREFIX / folder)
        command = [str(prefix / "bin/heddle"), "check", *MAIL, "--checkpoint=saved"]
        subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, check=False
        )
        self.assert_replays("saved")

    def test_another_runtime(self) -> None:
        self.answer(*MAIL, "--checkpoint=saved", code=1)
        self.save_rest("tickets.c")
        self.use_another_runtime()
        self.assert_replays("saved")
        self.assert_starts_again("state", OTHER_HEDDLE, "tickets.c")

    def test_another_environment_does_not_pass_for_a_fix(self) -> None:
        source = (RELEASED / "mail.c").read_text().replace("assert(", 'assert(!getenv("MODE") || ')
        self.write("mail.c", "#include <stdlib.h>\n" + source)
        self.environment["MODE"] = "strict"
        self.answer(*MAIL, "--checkpoint=saved", code=1)
        self.use_another_runtime()
        del self.environment["MODE"]
        self.refuses("variable `MODE`", "replay", "saved")

    def test_resume_file_after_an_edit_to_a_header(self) -> None:
        source = (RELEASED / "tickets.c").read_text().replace("= 5", "= THREADS")
        self.write("tickets.c", '#include "threads.h"\n' + source)
        self.write("threads.h", "#define THREADS 5\n")
        self.save_rest("tickets.c")
        self.write("threads.h", "#define THREADS 4\n")
        self.use_another_runtime()
        self.refuses("of another program", "check", "tickets.c", "--resume=state")


if __name__ == "__main__":
    unittest.main()
