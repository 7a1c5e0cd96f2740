#!/usr/bin/env python3
"""Times lockcount in turn with andlock 0.5.0, or with another build, and checks that the counts agree.

Usage: benches/compare.py [--against BINARY] [--pairs N] [QUESTION ...]

A shared machine's speed drifts, so each figure is the median over pairs of whole processes. It needs cargo and GNU
time, and installs andlock under target/. LOCKCOUNT and ANDLOCK name binaries to use instead of building them.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

from measure import ROOT, Run, our_build, run_once

AGAINST_ANDLOCK = ["5x5", "3x3x3", "6x6 --max-length 10", "10x10 --max-length 5"]
AGAINST_A_BUILD = [
    "4x5",
    "5x5",
    "4x7",
    "5x6",
    "5x6 --threads 1",
    "5x6 --memory 600M",
    "5x6 --memory 300M",
    "5x5 --start 2",
    "5x5 --end 2",
    "5x5 --include 2",
    "7x7 --max-length 10",
    "10x10 --max-length 6",
    "10x10 --max-length 8",
    "16x16 --max-length 5",
    "32x32 --max-length 4",
    "64x64 --max-length 3",
    "2x1000",
]
# Quick questions get more pairs, until they have taken this long.
MIN_SECONDS = 4.0


def andlock() -> str:
    root = ROOT / "target" / "peer"
    program = os.environ.get("ANDLOCK", str(root / "bin" / "andlock"))
    if not Path(program).exists():
        subprocess.run(["cargo", "install", "andlock", "--version", "0.5.0", "--locked", "--root", str(root)], check=True)
    return program


def lockcount(program: str, question: str) -> list[str]:
    return [program, *question.split(), "--min-length", "0", "--format", "json", "--quiet"]


def counts(run: Run) -> list[tuple[str, str]]:
    if run.stdout.startswith("{"):
        return [(str(row["length"]), row["count"]) for row in json.loads(run.stdout)["counts"]]
    return re.findall(r"^\s*(\d+)\s+(\d+)$", run.stdout, re.MULTILINE)


def typical(runs: list[Run]) -> Run:
    """The median time, and the greatest peak."""
    return Run(statistics.median(run.seconds for run in runs), max(run.mebibytes for run in runs), runs[0].stdout)


def compare(question: str, our_command: list[str], their_command: list[str], min_pairs: int) -> None:
    ours: list[Run] = []
    theirs: list[Run] = []
    while len(ours) < min_pairs or sum(run.seconds for run in ours + theirs) < MIN_SECONDS:
        theirs.append(run_once(their_command))
        ours.append(run_once(our_command))
        if counts(ours[-1]) != counts(theirs[-1]):
            sys.exit(f"{question}: the counts differ\n{ours[-1].stdout}\n{theirs[-1].stdout}")
    ratio = statistics.median(other.seconds / own.seconds for own, other in zip(ours, theirs))
    print(f"{question:22}{typical(ours)}  against {typical(theirs)}  {ratio:7.2f} times as fast, in {len(ours)} pairs", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--against", metavar="BINARY", help="another build of lockcount, in place of andlock")
    parser.add_argument("--pairs", type=int, default=3, help="the fewest pairs for each question")
    parser.add_argument("questions", nargs="*", metavar="QUESTION", help="such as '5x6 --memory 600M'")
    arguments = parser.parse_args()
    program = our_build()
    for question in arguments.questions or (AGAINST_A_BUILD if arguments.against else AGAINST_ANDLOCK):
        theirs = lockcount(arguments.against, question) if arguments.against else [andlock(), *question.split(), "-q"]
        compare(question, lockcount(program, question), theirs, arguments.pairs)


if __name__ == "__main__":
    main()
