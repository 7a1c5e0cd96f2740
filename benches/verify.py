#!/usr/bin/env python3
"""Measures `verify` on large tables, and fails if one passes its limit. It needs GNU time."""

import sys
import tempfile
from pathlib import Path

from measure import our_build, run_once

MAX_BYTES = 64 << 20


def filled(opening: str, row: str, closing: str = "") -> str:
    return opening + row * ((MAX_BYTES - len(opening) - len(closing)) // len(row)) + closing


def main() -> None:
    lockcount = our_build()
    item = '{"grid":"3x3","count":389112}'
    # Each with its file or the command that writes it, and its most seconds and MiB.
    cases: list[tuple[str, str | None, float, float]] = [
        ("a million rows", "grid,count\n" + "3x3,389112\n" * 1_000_000, 10, 256),
        ("2x1000 --format csv", None, 10, 256),
        ("64 MiB of CSV", filled("grid,count\n", "3x3,389112\n"), float("inf"), 1024),
        ("64 MiB of JSON", filled("[", item + ",\n", item + "]"), float("inf"), 1024),
        ("64 MiB of b-file", filled("", "1 9\n"), float("inf"), 1024),
    ]
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table"
        for name, text, max_seconds, max_mebibytes in cases:
            table.write_text(text or "")
            source = 'cat "$1"' if text else f'"$0" {name} -q'
            script = f'set -o pipefail; {source} | "$0" verify - --grid 3x3 -q | tail -n 1'
            run = run_once(["bash", "-c", script, lockcount, str(table)])
            print(f"{name:22}{run}   {run.stdout.strip()}")
            passed &= run.seconds <= max_seconds and run.mebibytes <= max_mebibytes
    sys.exit(0 if passed else "a limit was passed")


if __name__ == "__main__":
    main()
