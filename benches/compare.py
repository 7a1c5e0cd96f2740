#!/usr/bin/env python3
"""Measures lockcount beside andlock 0.5.0, as whole processes, and checks that they agree.

Usage: benches/compare.py. It needs cargo and GNU time, takes about five minutes, and installs
andlock under target/. LOCKCOUNT and ANDLOCK name binaries to use instead of building them.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEER_ROOT = ROOT / "target" / "peer"
LOCKCOUNT = os.environ.get("LOCKCOUNT", str(ROOT / "target" / "release" / "lockcount"))
ANDLOCK = os.environ.get("ANDLOCK", str(PEER_ROOT / "bin" / "andlock"))

BOTH = ["5x5", "3x3x3", "6x6 --max-length 10", "10x10 --max-length 5"]
ALONE = [
    "4x5",
    "4x7",
    "5x6",
    "5x6 --threads 1",
    "5x6 --memory 600M",
    "5x6 --memory 300M",
    "5x5 --start 2",
    "5x5 --end 2",
    "5x5 --include 2",
    "10x10 --max-length 6",
    "16x16 --max-length 5",
    "32x32 --max-length 4",
    "64x64 --max-length 3",
    "2x1000",
]


@dataclass
class Run:
    seconds: float
    mebibytes: float
    stdout: str

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.mebibytes:6.0f} MiB"


def run_once(command: list[str]) -> Run:
    # A child of this script would report the script's own memory as its floor.
    started = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024, done.stdout)


def measure(command: list[str]) -> Run:
    """The median time and the greatest peak of up to 15 runs, as many as start within 10 s."""
    runs = [run_once(command)]
    while len(runs) < 15 and sum(run.seconds for run in runs) < 10:
        runs.append(run_once(command))
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, max(run.mebibytes for run in runs), runs[0].stdout)


def lockcount(question: str) -> Run:
    return measure([LOCKCOUNT, *question.split(), "--min-length", "0", "--format", "json", "--quiet"])


def main() -> None:
    if "LOCKCOUNT" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    if not Path(ANDLOCK).exists():
        install = ["cargo", "install", "andlock", "--version", "0.5.0", "--locked", "--root", str(PEER_ROOT)]
        subprocess.run(install, check=True)

    peers: dict[str, Run] = {}
    for question in BOTH:
        theirs = peers[question] = measure([ANDLOCK, *question.split(), "-q"])
        ours = lockcount(question)
        our_counts = [(str(row["length"]), row["count"]) for row in json.loads(ours.stdout)["counts"]]
        if our_counts != re.findall(r"^\s*(\d+)\s+(\d+)$", theirs.stdout, re.MULTILINE):
            sys.exit(f"{question}: the counts differ\n{ours.stdout}\n{theirs.stdout}")
        print(f"{question:22}{ours}   andlock {theirs}   agree, {theirs.seconds / ours.seconds:.0f} times faster")
    for question in ALONE:
        ours = lockcount(question)
        print(f"{question:22}{ours}   {ours.seconds / peers['5x5'].seconds:.3f} of andlock's time for 5x5")


if __name__ == "__main__":
    main()
