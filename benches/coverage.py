#!/usr/bin/env python3
"""Measures how often the intervals that `estimate` calls reliable cover the exact counts.

Usage: benches/coverage.py [SAMPLES ...], by default 100, 1000, 10000 and 100000, and a million for a few tables.

Over 200 seeds, the reliable intervals of each table must cover 92% together, and those of one value 85%, where
there are 50 or more. At the default number of samples, every value with 1% of the patterns must be reliable.
LOCKCOUNT names a binary to use instead of building one.
"""

import json
import subprocess
import sys
from collections import Counter
from typing import Any

from measure import our_build

TABLES = [
    "4x4 --by turns",
    "3x3 --by stroke --where knight-moves=1.. --where overlaps=0",
    "4x4 --by length --where turns=..4",
    "4x4 --by knight-moves",
    "4x4 --by overlaps",
    "4x4 --by crossings",
    "4x4 --by stroke",
    "5x5 --by turns",
    "16x16 --by turns --min-length 1 --max-length 3",
    "4x4 --by length,turns",
    "4x4 --by end --rule king",
    "5x5 --by length --where turns=..3",
    "4x4 --by knight-moves --where turns=..4 --where overlaps=0",
    "4x4 --by length --where knight-moves=8..",
    "3x4 --by turns --where crossings=0",
]
# A million samples take seconds for each seed, so only the first few tables get them.
MANY_SAMPLES, TABLES_WITH_MANY = 1_000_000, 3
SEEDS, MIN_INTERVALS = 200, 50

Cell = dict[str, Any]


def cells(program: str, command: str) -> dict[str, Cell]:
    """The cells of a table by their value, and its total."""
    output = subprocess.run([program, *command.split(), "--format", "json", "--quiet"], capture_output=True, check=True)
    table = json.loads(output.stdout)
    table = table.get("cells", [table])[0]
    rows = table.get("values") or table.get("dots") or table["counts"]
    found = {str(row.get("value", row.get("dot", row.get("length")))): row for row in rows}
    return found | {"total": table["total"] if isinstance(table["total"], dict) else {"count": table["total"]}}


def covers_enough(program: str, table: str, exact: dict[str, int], samples: int) -> bool:
    reliable: Counter[str] = Counter()
    covering: Counter[str] = Counter()
    for seed in range(SEEDS):
        for value, cell in cells(program, f"estimate {table} --samples {samples} --seed {seed}").items():
            if cell["reliable"]:
                reliable[value] += 1
                covering[value] += float(cell["low"]) <= exact[value] <= float(cell["high"] or "inf")
    together = covering.total() / reliable.total() if reliable.total() >= MIN_INTERVALS else 1.0
    worst, value = min(((covering[value] / many, value) for value, many in reliable.items() if many >= MIN_INTERVALS), default=(1.0, "none"))
    passed = together >= 0.92 and worst >= 0.85
    print(f"{table:62}{samples:8} {reliable.total():6} reliable, {together:6.1%} cover; worst {worst:6.1%} ({value})", "" if passed else "BROKEN", flush=True)
    return passed


def main() -> None:
    program, passed = our_build(), True
    for nth, table in enumerate(TABLES):
        exact = {value: int(cell["count"]) for value, cell in cells(program, f"table {table} --recorded").items()}
        usual = [100, 1000, 10_000, 100_000] + [MANY_SAMPLES] * (nth < TABLES_WITH_MANY)
        for samples in [int(argument) for argument in sys.argv[1:]] or usual:
            passed &= covers_enough(program, table, exact, samples)
        by_default = cells(program, f"estimate {table}")
        doubted = [value for value, count in exact.items() if 100 * count >= exact["total"] and not by_default[value]["reliable"]]
        if doubted:
            print(f"{table}: BROKEN, since by default these are not reliable: {doubted}", flush=True)
            passed = False
    sys.exit(not passed)


if __name__ == "__main__":
    main()
