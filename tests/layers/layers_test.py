#!/usr/bin/env python3
"""Gives .ci/check_layers.py a small tree with each kind of fault."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / ".ci" / "check_layers.py"


class LayersTest(unittest.TestCase):
    def faults(self, files: dict[str, list[str]]) -> list[str]:
        """`files` maps each file to those that it includes."""
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            (root / "layers.txt").write_text("# lowest first\nlow\nmid/one\nmid/two\nhigh\n")
            for name, headers in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                lines = ["#include <vector>", *(f'#include "{header}"' for header in headers)]
                (root / name).write_text("\n".join(lines))
            run = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
        self.assertEqual(run.stderr, "")
        self.assertEqual(run.returncode, 1 if run.stdout else 0)
        return run.stdout.splitlines()

    def test_downward_includes_pass(self) -> None:
        files = {
            "low/a.hpp": [],
            "low/a.cpp": ["low/a.hpp"],
            "high/inner/b.hpp": ["low/a.hpp"],
            "high/c.cpp": ["high/inner/b.hpp", "low/a.hpp", "high/generated.hpp"],
        }
        self.assertEqual(self.faults(files), [])

    def test_upward_include(self) -> None:
        for spelling in ("mid/two/b.hpp", "../two/b.hpp"):
            self.assertEqual(
                self.faults({"mid/one/a.cpp": [spelling], "mid/two/b.hpp": []}),
                ["upward include: mid/one/a.cpp includes mid/two/b.hpp, of a later layer"],
            )

    def test_file_outside_the_layers(self) -> None:
        self.assertEqual(self.faults({"mid/a.hpp": []}), ["mid/a.hpp is in no layer of layers.txt"])

    def test_cycle_through_source_files(self) -> None:
        files = {
            "low/a.hpp": [],
            "low/a.cpp": ["low/b.hpp"],
            "low/b.hpp": [],
            "low/b.cpp": ["low/c.hpp"],
            "low/c.hpp": ["low/a.hpp"],
        }
        self.assertEqual(self.faults(files), ["include cycle: low/a -> low/b -> low/c -> low/a"])

    def test_separate_cycles_are_each_shown(self) -> None:
        files = {
            "high/a.hpp": ["high/b.hpp"],
            "high/b.hpp": ["high/a.hpp"],
            "low/a.hpp": ["b.hpp"],
            "low/b.hpp": ["a.hpp"],
        }
        self.assertEqual(
            self.faults(files),
            ["include cycle: high/a -> high/b -> high/a", "include cycle: low/a -> low/b -> low/a"],
        )


if __name__ == "__main__":
    unittest.main()
