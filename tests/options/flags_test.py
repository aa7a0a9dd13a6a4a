#!/usr/bin/env python3
"""Each flag in the table of options reaches the help, the man pages and the completions."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HEDDLE = Path(sys.argv.pop(1))
TABLE = Path(__file__).parents[2] / "src/options/table.def"
ROWS = re.findall(r'\.group = (\w+), \.flag = "([-a-z]+)', TABLE.read_text())

OF_SUITES = {"Search", "Limits", "Fixes", "Output"}
OF_CHECK = OF_SUITES | {"Workers", "LargeSearches", "Executions"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout


class Flags(unittest.TestCase):
    def assert_has(self, text: str, groups: set[str]) -> None:
        words = set(re.findall(r"-[-a-z]+", text))
        self.assertEqual(
            [flag for group, flag in ROWS if group in groups and flag not in words], []
        )

    def test_every_row_with_a_flag_is_read(self) -> None:
        self.assertEqual(len(ROWS), TABLE.read_text().count(".flag = "))

    def test_help(self) -> None:
        self.assert_has(output_of(HEDDLE, "check", "--help"), OF_CHECK)
        self.assert_has(output_of(HEDDLE, "lin", "--help"), {group for group, _ in ROWS})
        self.assert_has(output_of(HEDDLE.with_name("cargo-heddle"), "--help"), OF_SUITES)

    def test_manuals(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            output_of(HEDDLE, "manuals", folder)
            files = [path for path in Path(folder).rglob("*") if path.is_file()]
            names = {"heddle-check.1", "heddle", "_heddle"}
            self.assertLessEqual(names, {path.name for path in files})
            for path in files:
                if path.name in names:
                    with self.subTest(path.name):
                        self.assert_has(path.read_text().replace("\\-", "-"), OF_CHECK)


if __name__ == "__main__":
    unittest.main()
