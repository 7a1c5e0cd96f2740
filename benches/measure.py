"""What the benchmark scripts share: the program to time, and how one run is measured."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def our_build() -> str:
    """The program that LOCKCOUNT names, or else a fresh release build."""
    if "LOCKCOUNT" in os.environ:
        return os.environ["LOCKCOUNT"]
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    return str(ROOT / "target" / "release" / "lockcount")


@dataclass
class Run:
    seconds: float
    mebibytes: float
    stdout: str

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.mebibytes:6.0f} MiB"


def run_once(command: list[str], allowed_exits: tuple[int, ...] = (0,)) -> Run:
    """The time and the peak memory of a whole process."""
    # A child of this script would report the script's own memory as its floor.
    started = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    if done.returncode not in allowed_exits:
        sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr}")
    return Run(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024, done.stdout)
