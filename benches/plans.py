#!/usr/bin/env python3
"""Tries seeded random questions over every engine, rule, constraint, condition and table.

Usage: benches/plans.py [--jumps] [QUESTIONS [SEED]], by default 200 and 1. It needs GNU time, and takes about five
minutes. LOCKCOUNT names a binary to use instead of building one.

It sets `plan` against real runs, and prints each run that breaks a promise, and then the worst of each kind.
With --jumps it changes each question in small ways, and lists the largest jumps in planned time for each kind of change.
"""

import argparse
import json
import math
import random
import statistics
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

from measure import Run, our_build, run_once

RULES = ["gcd", "lineageos", "never-skip", "always-skip", "king", "queen", "rook"]
TABLES = ["start", "end", "knight-moves", "overlaps", "turns", "crossings", "stroke"]
FEATURES = TABLES[2:]
ENGINES = ["naive", "layered", "sweep", "strip", "walk", "doubling"]
# Longer plans are drawn again, so that the whole takes minutes.
MAX_PLAN_SECONDS = 2.5
# Most questions take no time, so most of those are drawn again too.
SHORT_PLAN_SECONDS, SHARE_OF_SHORT_KEPT = 0.2, 0.12
SHARE_WITH_WEIGHTS = 0.15
SLACK_MEBIBYTES = 16
# A jump is measured from at least this time, below which nobody waits.
MIN_SECONDS = 0.05
JUMPS_SHOWN = 6
# These take the most plans: a count for each minimum, and advice on each.
SLOW_TO_PLAN = [[grid, *(f"--where={feature}=1.." for feature in FEATURES)] for grid in ("10x10", "16x16x16")]


@dataclass
class Trial:
    question: str
    engine: str
    planned_seconds: float
    allowed_mebibytes: float
    run: Run

    def overrun(self) -> float:
        """Runs of up to a second carry no promise."""
        return self.run.seconds / self.planned_seconds if self.run.seconds > 1 else 0.0

    def share_of_memory(self) -> float:
        return self.run.mebibytes / self.allowed_mebibytes

    def __str__(self) -> str:
        promise = f"planned {self.planned_seconds:.2f} s, allowed {self.allowed_mebibytes:.0f} MiB"
        return f"{self.run} ({promise}, {self.engine}): {self.question}"


def random_sides(draw: random.Random) -> list[int]:
    return draw.choice([
        [draw.randint(3, 5), draw.randint(3, 7)],
        [draw.randint(3, 5), draw.randint(3, 7)],
        [draw.randint(1, 2), draw.choice([draw.randint(5, 30), draw.randint(30, 2000)])],
        [draw.randint(6, 40), draw.randint(6, 40)],
        [draw.randint(5, 11), draw.randint(6, 11)],
        [2, draw.randint(2, 3), draw.randint(2, 5)],
    ])


def random_flags(draw: random.Random, dots: int) -> list[tuple[float, str, str]]:
    """Each flag with a random value, and the chance that a question has it."""

    def some(most: int) -> str:
        return ",".join(str(dot) for dot in draw.sample(range(1, dots + 1), draw.randint(1, most)))

    def paths(most: int) -> str:
        pairs = (draw.sample(range(1, dots + 1), 2) for _ in range(draw.randint(1, most)))
        return ",".join(f"{first}-{second}" for first, second in pairs)

    def condition() -> str:
        feature = draw.choice(FEATURES)
        value = draw.randint(4, 16) if feature == "stroke" else draw.randint(0, 4)
        return f"{feature}={draw.choice([f'{value}', f'..{value}', f'{value}..'])}"

    return [
        (0.6, "--rule", draw.choice(RULES)),
        (0.8 if dots > 30 else 0.3, "--max-length", str(draw.randint(4, 16))),
        (0.15, "--start", some(3)),
        (0.15, "--end", some(3)),
        (0.1, "--prefix", some(1)),
        (0.15, "--include", some(3)),
        (0.15, "--exclude", some(3)),
        (0.1, "--draws", paths(4)),
        (0.1, "--avoids", paths(3)),
        (0.15, "--max-step", str(draw.randint(1, 3))),
        (0.1, "--at", f"{draw.randint(1, 4)}={some(4)}"),
        (0.25, "--where", condition()),
        (0.1, "--where", condition()),
        (0.4, "--by", ",".join(draw.sample(["length", *TABLES], draw.choice([1, 1, 2])))),
        (0.3, "--engine", draw.choice(ENGINES)),
        # With more threads than this machine has, `plan` would describe another machine.
        (0.3, "--threads", draw.choice(["1", "2"])),
    ]


def with_weights(draw: random.Random) -> tuple[list[int], list[tuple[float, str, str]]]:
    """The sides and flags of a question about one feature of short patterns, which doubling counts with weights."""
    sides = [draw.randint(4, 10), draw.randint(5, 11)]
    feature = draw.choice(["knight-moves", "overlaps", "turns"])
    value = draw.randint(1, 5)
    others = [flag for flag in random_flags(draw, math.prod(sides)) if flag[1] not in ("--max-length", "--where", "--by", "--engine")]
    return sides, [
        *others,
        (1, "--max-length", str(draw.randint(6, 13))),
        (0.7, "--by", draw.choice([feature, f"length,{feature}", f"start,{feature}", f"end,{feature}"])),
        (0.5, "--where", f"{feature}={draw.choice([f'{value}', f'..{value}', f'{value}..'])}"),
    ]


def random_question(draw: random.Random) -> list[str]:
    sides = random_sides(draw)
    flags = random_flags(draw, math.prod(sides))
    if draw.random() < SHARE_WITH_WEIGHTS:
        sides, flags = with_weights(draw)
    chosen = [word for chance, flag, value in flags if draw.random() < chance for word in (flag, value)]
    chosen += [flag for flag in ("--share", "--up-to-symmetry") if draw.random() < 0.08]
    return ["x".join(map(str, sides)), *chosen, "--memory", f"{draw.choice([8, 64, 512, 2048])}M"]


def planned_seconds(program: str, question: list[str]) -> float | None:
    """The planned time in 16 GiB. It is infinite if the count is refused for another cause, and None for bad input."""
    command = [program, "plan", *question, "--memory", "16G", "--time-limit", "none", "--format", "json"]
    output = run_once(command, allowed_exits=(0, 2)).stdout
    if not output:
        return None
    plan = json.loads(output)
    return math.inf if plan["refusal"] else max(MIN_SECONDS, plan["seconds"])


def list_jumps(program: str, draw: random.Random, wanted: int) -> None:
    jumps: dict[str, list[tuple[float, str]]] = defaultdict(list)
    tried = 0
    while tried < wanted:
        sides = random_sides(draw)
        flags = [flag for flag in random_flags(draw, math.prod(sides)) if flag[1] not in ("--engine", "--threads")]
        own = [word for chance, flag, value in flags if draw.random() < chance for word in (flag, value)]
        grid, taller = ("x".join(map(str, [rows, *sides[1:]])) for rows in (sides[0], sides[0] + 1))
        before = planned_seconds(program, [grid, *own])
        if before is None or before > MAX_PLAN_SECONDS:
            continue
        tried += 1
        changes = {"one more row": [taller, *own], "--double-check": [grid, *own, "--double-check"]}
        for _, flag, value in draw.sample(flags, 4):
            if flag not in own and flag not in ("--rule", "--max-length"):
                kind = f"{flag} {value.split('=')[0].split(',')[0]}" if flag in ("--by", "--where") else flag
                changes[kind] = [grid, *own, flag, value]
        for kind, question in changes.items():
            after = planned_seconds(program, question)
            if after is not None:
                jumps[kind].append((after / before, f"{before:.2g} s to {after:.2g} s: {' '.join(question)}"))
    for kind, found in sorted(jumps.items()):
        print(f"{kind}: the median of {len(found)} is {statistics.median(jump for jump, _ in found):.3g} times")
        for jump, question in sorted(found, reverse=True)[:JUMPS_SHOWN]:
            if jump > 10:
                print(f"  {jump:9.3g} times, from {question}")


def check_plans(program: str, draw: random.Random, wanted: int) -> None:
    trials: list[Trial] = []
    plannings = [(run_once([program, "plan", *question]).seconds, " ".join(question)) for question in SLOW_TO_PLAN]
    refusals = 0
    while len(trials) < wanted:
        question = random_question(draw)
        is_kept_if_short = draw.random() < SHARE_OF_SHORT_KEPT
        planning = run_once([program, "plan", *question, "--format", "json"], allowed_exits=(0, 2))
        plannings.append((planning.seconds, " ".join(question)))
        # Nothing is printed if the engine cannot serve the question.
        plan = json.loads(planning.stdout) if planning.stdout else None
        if not plan or plan["refusal"] or plan["seconds"] > MAX_PLAN_SECONDS:
            continue
        if plan["seconds"] < SHORT_PLAN_SECONDS and not is_kept_if_short:
            continue
        allowed = int(question[-1].removesuffix("M")) + SLACK_MEBIBYTES
        # A run that has broken its promise twice over is stopped, and `timeout` exits with 124.
        patience = f"{max(2.0, 6 * plan['seconds']):.1f}"
        run = run_once(["timeout", patience, program, "count", *question, "--quiet"], allowed_exits=(0, 2, 124))
        trials.append(Trial(" ".join(question), plan["engine"], plan["seconds"], allowed, run))
        # A count that was planned to fit must not be refused halfway.
        is_refused = not run.stdout and run.seconds < float(patience)
        refusals += is_refused
        if is_refused or trials[-1].overrun() > 3 or trials[-1].share_of_memory() > 1:
            print(f"broken: {trials[-1]}", flush=True)

    slowest, fullest = max(trials, key=Trial.overrun), max(trials, key=Trial.share_of_memory)
    longest_planning, its_question = max(plannings)
    print(f"{len(trials)} runs of {len(plannings)} plans, by engine {dict(Counter(trial.engine for trial in trials))}")
    print(f"time:     {slowest.overrun():.2f} times the plan: {slowest}")
    print(f"memory:   {fullest.share_of_memory():.2f} of the promise: {fullest}")
    print(f"planning: {longest_planning:.2f} s: {its_question}")
    sys.exit(refusals > 0 or slowest.overrun() > 3 or fullest.share_of_memory() > 1 or longest_planning >= 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jumps", action="store_true")
    parser.add_argument("questions", type=int, nargs="?", default=200)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    arguments = parser.parse_args()
    (list_jumps if arguments.jumps else check_plans)(our_build(), random.Random(arguments.seed), arguments.questions)


if __name__ == "__main__":
    main()
