"""Follows docs/tutorial.md, block by block, in an empty home folder.

A block marked `file=PATH` is written there, or applied if it is a diff. The lines of an `sh` block
run in order, and must succeed unless they end in `# fails`. A `text` block is an excerpt of what
the latest of them printed, with `…` for whatever is left out. The variable BUILD names the build.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# The real script would first install packages and build, which the tests have behind them.
DEV = '#!/bin/sh\n[ "$1" = install ] && exec cmake --install "$BUILD" --prefix "$2"\n'


def side_of(diff: str, mark: str) -> str:
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line.startswith(mark))


class Tutorial(unittest.TestCase):
    def setUp(self) -> None:
        home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = home / "checkout"
        self.folder.mkdir()
        (self.folder / "dev").write_text(DEV)
        (self.folder / "dev").chmod(0o755)
        toolchains = {
            "RUSTUP_HOME": str(Path.home() / ".rustup"),
            "CARGO_HOME": str(Path.home() / ".cargo"),
        }
        self.environment = toolchains | os.environ | {"HOME": str(home)}
        self.environment.pop("CARGO_TARGET_DIR", None)
        self.shell_state = home / "shell-state"
        self.output = ""

    def run_line(self, line: str) -> None:
        """As in one shell, the working folder and PATH carry over to the next line."""
        script = f'{line}\ncode=$?\nprintf "%s\\n" "$PWD" "$PATH" > "$0"\nexit $code'
        run = subprocess.run(
            ["bash", "-c", script, self.shell_state],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.output = run.stdout
        self.assertEqual(run.returncode != 0, line.endswith("# fails"), f"{line}\n{self.output}")
        folder, self.environment["PATH"] = self.shell_state.read_text().splitlines()
        self.folder = Path(folder)

    def test_each_block_does_what_the_page_says(self) -> None:
        blocks = BLOCK.findall(PAGE.read_text())
        self.assertEqual(2 * len(blocks), PAGE.read_text().count("```"))
        for language, name, body in blocks:
            path = self.folder / name
            if language == "sh":
                for line in body.splitlines():
                    self.run_line(line)
            elif language == "text":
                parts = (re.escape(part.strip()) for part in body.split("…"))
                self.assertRegex(self.output, re.compile(".*".join(parts), re.DOTALL))
            elif language == "diff":
                self.assertIn(side_of(body, "-"), path.read_text())
                path.write_text(path.read_text().replace(side_of(body, "-"), side_of(body, "+")))
            else:
                path.write_text(body)


if __name__ == "__main__":
    unittest.main()
