"""Two checks in turn in one process give equal results, so the first leaves nothing behind.

HEDDLE names heddle, and RUNTIME_FOLDER the folder of the library with twice_entry.cpp.
"""

import json
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent / "programs"


def check_twice(name: str, *options: str) -> list[dict[str, Any]]:
    command = [os.environ["HEDDLE"], "check", str(PROGRAMS / name), "--format", "json"]
    text = subprocess.run(
        [*command, "-j1", "--no-fix", *options],
        env=os.environ | {"LD_LIBRARY_PATH": os.environ["RUNTIME_FOLDER"]},
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    ).stdout
    results = []
    while text := text.lstrip():
        result, end = json.JSONDecoder().raw_decode(text)
        del result["seconds"]
        results.append(result)
        text = text[end:]
    return results


class Twice(unittest.TestCase):
    def assert_twice(self, verdict: str, name: str, *options: str) -> None:
        first, second = check_twice(name, *options)
        self.assertEqual(first["verdict"], verdict)
        self.assertEqual(first, second)

    def test_a_proof_with_restarts(self) -> None:
        self.assert_twice("ok", "hand_over.cpp")

    def test_a_failure_with_its_report(self) -> None:
        self.assert_twice("race", "hand_over.cpp", "-DUNLOCKED")


if __name__ == "__main__":
    unittest.main()
