#!/usr/bin/env python3
"""Times the installed Python package, and fails if it passes a limit. It needs GNU time."""

import statistics
import sys
import time
from collections.abc import Iterator
from itertools import islice

from lockcount import Problem
from lockcount.study import Model
from measure import our_build, run_once

PAIRS = 5
COUNTS = {"5x6": "'5x6'", "7x7 --max-length 12": "'7x7', max_length=12"}


def ratio_to_the_command(flags: str, arguments: str) -> float:
    """The median ratio of whole processes, the start of Python included."""
    command = [our_build(), *flags.split(), "--quiet"]
    script = [sys.executable, "-c", f"import lockcount; lockcount.count({arguments})"]
    return statistics.median(run_once(script).seconds / run_once(command).seconds for _ in range(PAIRS))


def seconds_to_list(patterns: Iterator[tuple[int, ...]]) -> float:
    started = time.perf_counter()
    list(patterns)
    return time.perf_counter() - started


def figures() -> Iterator[tuple[str, float, float]]:
    """A name, a figure and its limit."""
    for flags, arguments in COUNTS.items():
        yield f"{flags}, times the command", ratio_to_the_command(flags, arguments), 1.2
    yield "all patterns of 3x3, seconds", seconds_to_list(Problem("3x3").patterns()), 1
    for grid in ["4x4", "5x5"]:
        model = Model(grid, Problem(grid, max_length=9).sample(2000, seed=1))
        yield f"50000 guesses on {grid}, seconds", seconds_to_list(islice(model.guesses(), 50_000)), 10


def main() -> None:
    passed = True
    for name, figure, limit in figures():
        print(f"{name:45}{figure:6.2f}", "" if figure <= limit else f"ABOVE {limit}", flush=True)
        passed &= figure <= limit
    sys.exit(not passed)


if __name__ == "__main__":
    main()
