"""What the black-box tests share. To run some by hand, in this folder:

CLDOCTOR=../../build/cldoctor /usr/bin/python3 -B -m unittest test_compare
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jsonschema

Json = dict[str, Any]

TOP = Path(__file__).resolve().parents[2]
REPORTS = TOP / "tests" / "reports"
RELEASED = TOP / "tests" / "released" / "0.1.0" / "reports"
MACHINES = sorted({path.stem for path in REPORTS.iterdir() if path.suffix in (".json", ".txt")})
# ctest sets CLDOCTOR to its own build. CLDOCTOR_BINARY overrides that, as it does for the end-to-end tests.
CLDOCTOR = Path(os.environ.get("CLDOCTOR_BINARY") or os.environ.get("CLDOCTOR", TOP / "build" / "cldoctor")).resolve()
SCHEMA = jsonschema.Draft202012Validator(json.loads((TOP / "docs" / "report.schema.json").read_text()))


def saved(machine: str) -> Path:
    own = REPORTS / f"{machine}.json"
    return own if own.exists() else RELEASED / own.name


def load(machine: str) -> Json:
    return json.loads(saved(machine).read_text())


def rewritten(value: Any, rewrite: Callable[[str, str], str], key: str = "") -> Any:
    """A copy with every string passed through rewrite(key, text)."""
    if isinstance(value, dict):
        return {name: rewritten(member, rewrite, name) for name, member in value.items()}
    if isinstance(value, list):
        return [rewritten(element, rewrite, key) for element in value]
    return rewrite(key, value) if isinstance(value, str) else value


class Case(unittest.TestCase):
    """Each test has its own folder, which is also the home, and an environment without the caller's OpenCL settings."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        # The leak check can misjudge the thread-local storage of a library that was opened at run time, and crash on it.
        leaks = f"suppressions={TOP}/tests/cli/leaks.supp:print_suppressions=0:intercept_tls_get_addr=0"
        self.environment = {"LSAN_OPTIONS": leaks}
        self.environment |= {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self.environment |= {"PATH": os.environ["PATH"], "HOME": scratch.name}

    def write(self, name: str, content: Json | str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def execute(self, *command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, input=stdin.encode(), env=self.environment, cwd=self.folder, capture_output=True, timeout=240
        )
        # Decoded here, strictly, since text mode would hide carriage returns.
        return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())

    def output(self, *arguments: str | Path, stdin: str = "", statuses: tuple[int, ...] = (0, 1, 3)) -> str:
        done = self.execute(CLDOCTOR, *arguments, stdin=stdin)
        self.assertIn(done.returncode, statuses, done.stderr or done.stdout)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def report(self, *arguments: str | Path, stdin: str = "", statuses: tuple[int, ...] = (0, 1, 3)) -> Json:
        """The JSON output, checked against the schema."""
        report = json.loads(self.output(*arguments, "--format", "json", stdin=stdin, statuses=statuses))
        SCHEMA.validate(report)
        return report

    def diagnosis(self, text: str) -> Json:
        return self.report("--from", "-", stdin=text)

    def refusal(self, *arguments: str | Path, stdin: str = "") -> str:
        """The one line of a run that must end with status 2."""
        done = self.execute(CLDOCTOR, *arguments, stdin=stdin)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, r"\Acldoctor: .+\n\Z")
        return done.stderr

    def commands(self) -> set[str]:
        return {command["name"] for command in json.loads(self.output("--internal-usage"))} - {""}

    def options(self, command: str = "", group: str = "") -> set[str]:
        """The long options that a command's help lists, all of them or those under one heading."""
        text = self.output("help", command or "options")
        if group:
            text = text.split(f"\n{group}")[1].split("\n\n")[0]
        return set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", text))
