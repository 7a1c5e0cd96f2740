"""The command, which the package is held against."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def command():
    """Runs the program that LOCKCOUNT names, or else the project's release build."""
    program = os.environ.get("LOCKCOUNT")
    if program is None:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=PROJECT, check=True)
        program = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "lockcount"

    def run(*arguments, as_json=True):
        """Its output, or None if it takes the question for bad input."""
        words = [program, *map(str, arguments), *(["--format", "json"] if as_json else [])]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode == 2:
            return None
        return json.loads(done.stdout) if as_json else done.stdout

    return run
