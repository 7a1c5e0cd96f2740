"""Counts, estimates and plans."""

import math
import os
import sys
from collections.abc import Sequence
from typing import TypeVar, Unpack

from lockcount import _arguments, _native, _progress
from lockcount._arguments import Grid, Time
from lockcount._problem import Keywords, Problem
from lockcount._results import Counts, Estimate, Key, Plan, interval

_Cell = TypeVar("_Cell")


def count(
    grid: Grid | Problem | None = None,
    *,
    by: str | Sequence[str] = "length",
    bin: int | None = None,
    share: bool = False,
    up_to_symmetry: bool = False,
    engine: str = "auto",
    threads: int | None = None,
    memory: str | int | None = None,
    time_limit: Time = "24h",
    checkpoint: str | os.PathLike[str] | None = None,
    double_check: bool = False,
    progress: bool = True,
    **keywords: Unpack[Keywords],
) -> Counts:
    """Counts patterns exactly. Other threads go on meanwhile, and Ctrl-C stops it.

    Args:
        grid: Such as "5x5", or a `Problem`. Every keyword of `Problem` is taken too.
        by: The axis of the table, or two: "length", "start", "end", "knight-moves", "overlaps", "turns",
            "crossings" or "stroke".
        bin: Gathers so many values of the first feature in one row.
        share: Whether to count the patterns without constraints too, for `whole` and `share`.
        up_to_symmetry: Whether reflections and rotations of a pattern count as one.
        engine: The method, or "auto" for the quickest that fits.
        threads: By default, one for each core.
        memory: The most for the engine's tables, such as "8G", or in bytes. By default, 90% of what is free.
        time_limit: The most planned time, such as "2h", or in seconds, or None. It stops no running count.
        checkpoint: A folder that keeps each finished part, so that the same call resumes.
        double_check: Whether to count again in another way, and compare.
        progress: Whether a long count shows a bar, if tqdm is installed.

    Raises:
        Refused: At once, if the count would pass the memory or the time limit.
        CheckFailed: If the double check or a checkpoint contradicts it.

    >>> count("3x3", start="corners", max_length=5).by_length
    {4: 616, 5: 2736}
    """
    problem = Problem(grid, **keywords)
    question = _question(problem._native, by, bin, share, up_to_symmetry)
    options = _options(engine, threads, memory, time_limit, checkpoint, double_check)
    with _progress.bar("counting", progress) as report:
        found = question.count(options, report)
    by_length = dict(found["by_length"])
    return Counts(
        problem=problem,
        total=sum(by_length.values()),
        by_length=by_length,
        by=tuple(question.by),
        table=dict(by_length) if question.by == ["length"] else _table(found["cells"]),
        mean=found["mean"],
        whole=found["whole"],
        symmetries=found["symmetries"],
    )


def plan(
    grid: Grid | Problem | None = None,
    *,
    by: str | Sequence[str] = "length",
    bin: int | None = None,
    share: bool = False,
    up_to_symmetry: bool = False,
    engine: str = "auto",
    threads: int | None = None,
    memory: str | int | None = None,
    time_limit: Time = "24h",
    checkpoint: str | os.PathLike[str] | None = None,
    double_check: bool = False,
    **keywords: Unpack[Keywords],
) -> Plan:
    """Says what `count` would cost for the same question and limits. It counts nothing and writes nothing.

    More `memory` or `threads` than this machine has describe another machine.

    >>> plan("9x9", memory="1M").refusal is not None
    True
    """
    problem = Problem(grid, **keywords)
    question = _question(problem._native, by, bin, share, up_to_symmetry)
    cost = question.plan(_options(engine, threads, memory, time_limit, checkpoint, double_check))
    return Plan(
        problem=problem,
        engine=cost["engine"],
        seconds=cost["seconds"],
        memory_bytes=int(min(cost["memory_bytes"], sys.float_info.max)),
        threads=cost["threads"],
        shards=int(min(cost["shards"], sys.float_info.max)),
        refusal=cost["refusal"],
    )


def estimate(
    grid: Grid | Problem | None = None,
    *,
    by: str | Sequence[str] = "length",
    bin: int | None = None,
    share: bool = False,
    seed: int = 1,
    samples: int | None = None,
    time_limit: Time = None,
    threads: int | None = None,
    progress: bool = True,
    **keywords: Unpack[Keywords],
) -> Estimate:
    """Estimates counts from random patterns, without bias and with 95% intervals, on any grid.

    The arguments are those of `count`, and these:

    Args:
        seed: The same seed and number of samples give the same estimate, on any number of threads.
        samples: The number of random patterns. By default, enough for a few seconds.
        time_limit: In place of `samples`: takes as many as fit this time.

    >>> total = estimate("3x3", samples=20_000).total
    >>> total.reliable and 370_000 < total.low < total.high < 410_000
    True
    """
    problem = Problem(grid, **keywords)
    question = _question(problem._native, by, bin, share, up_to_symmetry=False)
    options = _options("auto", threads, None, None, None, double_check=False)
    seed = _arguments.number("seed", seed)
    samples = None if samples is None else _arguments.number("samples", samples, least=2)
    seconds = None if time_limit is None else _arguments.seconds(time_limit) / (2 if share else 1)
    if seconds is not None and samples is not None:
        raise ValueError("time_limit sets the number of samples; give it or samples, and not both")
    if seconds == math.inf:
        raise ValueError("an estimate needs an end; give time_limit a time, or use samples")

    whole = None
    with _progress.bar("estimating", progress) as report:
        parts = 2 if share else 1
        found = question.estimate(seed, samples, seconds, options, lambda done: report(done / parts))
        if share:
            # With the same seed and number of samples, most of the error of the two cancels in the share.
            baseline = _question(problem._native.baseline(), "length", None, False, False)
            of_all = baseline.estimate(
                seed, found["samples"], None, options, lambda done: report(0.5 + done / 2)
            )
            whole = of_all["total"]

    by_length = {length: cell and interval(cell) for length, cell in found["by_length"]}
    if question.by == ["length"]:
        table = {length: cell for length, cell in by_length.items() if cell}
    else:
        table = {key: interval(cell) for key, cell in _table(found["cells"]).items()}
    return Estimate(
        problem=problem,
        total=found["total"] and interval(found["total"]),
        by_length=by_length,
        by=tuple(question.by),
        table=table,
        mean=found["mean"],
        whole=whole and interval(whole),
        seed=seed,
        samples=found["samples"],
    )


def _question(
    problem: _native.Problem, by: str | Sequence[str], bin: int | None, share: bool, up_to_symmetry: bool
) -> _native.Question:
    return _native.Question(
        problem,
        _arguments.axes(by),
        None if bin is None else _arguments.number("bin", bin, least=1),
        _arguments.flag("share", share),
        _arguments.flag("up_to_symmetry", up_to_symmetry),
    )


def _options(
    engine: str,
    threads: int | None,
    memory: str | int | None,
    time_limit: Time,
    checkpoint: str | os.PathLike[str] | None,
    double_check: bool,
) -> _native.Options:
    return _native.Options(
        _arguments.text("engine", engine),
        _arguments.threads(threads),
        _arguments.size(memory),
        _arguments.seconds(time_limit),
        _arguments.folder(checkpoint),
        _arguments.flag("double_check", double_check),
    )


def _table(cells: list[tuple[list[int], _Cell]]) -> dict[Key, _Cell]:
    return {values[0] if len(values) == 1 else tuple(values): cell for values, cell in cells}
