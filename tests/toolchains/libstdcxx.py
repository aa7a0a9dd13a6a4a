#!/usr/bin/env python3
"""Check a correct program under each C++ standard, with the system's libstdc++ and with others.

A prefix is an installation of GCC, as for --gcc-toolchain. conda-forge's packages
libstdcxx-devel_linux-64 and libgcc-devel_linux-64 make one.
"""

import argparse
import json
import platform
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(__file__).with_name("standards.cpp")


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


class Libstdcxx(unittest.TestCase):
    heddle: Path
    prefixes: list[str]

    def test_every_standard(self) -> None:
        for prefix in ["/usr", *self.prefixes]:
            for standard in (11, 14, 17, 20, 23):
                with self.subTest(prefix=prefix, standard=standard):
                    flags = [f"-std=c++{standard}", f"--gcc-toolchain={prefix}"]
                    result = run(self.heddle, "check", PROGRAM, "--format", "json", "--", *flags)
                    self.assertEqual(json.loads(result.stdout)["verdict"], "ok", result.stdout)

    def test_compiler_links_the_chosen_archive(self) -> None:
        for prefix in self.prefixes:
            with self.subTest(prefix=prefix), tempfile.TemporaryDirectory() as folder:
                program = Path(folder, "program")
                flags = ["-v", f"--gcc-toolchain={prefix}"]
                built = run(self.heddle, "c++", *flags, PROGRAM, "-o", program)
                self.assertEqual(built.returncode, 0, built.stderr)
                self.assertRegex(built.stderr, f'"{Path(prefix).resolve()}/[^"]*/libstdc[+][+].a"')
                self.assertEqual(run(program).returncode, 0)

    def assert_refused(self, flag: str, reason: str) -> None:
        for command in (["check", str(PROGRAM), "--"], ["c++", "-fsyntax-only", str(PROGRAM)]):
            result = run(self.heddle, *command, flag)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(reason, result.stderr)
            self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def test_other_libraries_are_refused(self) -> None:
        self.assert_refused("-stdlib=libc++", "libstdc++ only")
        for release in ("11.4.0", "99"):
            with tempfile.TemporaryDirectory() as prefix:
                self.assert_refused(f"--gcc-toolchain={prefix}", "cannot find libstdc++.a")
                folder = Path(prefix, "lib/gcc", f"{platform.machine()}-linux-gnu", release)
                folder.mkdir(parents=True)
                for name in ("crtbeginS.o", "libstdc++.a"):
                    (folder / name).touch()
                self.assert_refused(f"--gcc-toolchain={prefix}", f"is release {release[:2]}")
                self.assert_refused(f"--gcc-install-dir={folder}", "supports libstdc++ 12 to")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", metavar="PREFIX")
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    options = parser.parse_args()
    Libstdcxx.heddle = options.heddle.resolve()
    Libstdcxx.prefixes = options.prefixes
    unittest.main(argv=[parser.prog])
