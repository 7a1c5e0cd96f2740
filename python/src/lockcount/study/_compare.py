"""A study's shares beside those of all patterns."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from lockcount import _arguments
from lockcount._arguments import Grid, Pattern, Time
from lockcount._counting import count, estimate, plan
from lockcount._errors import Refused
from lockcount._problem import Problem
from lockcount._results import import_pandas
from lockcount.study._patterns import parse_legal

if TYPE_CHECKING:
    import pandas

_AXES = ["length", "start", "end", "knight_moves", "overlaps", "turns", "crossings", "stroke"]


def compare(
    problem: Grid | Problem,
    patterns: Iterable[Pattern],
    by: str,
    *,
    time_limit: Time = "1m",
    seed: int = 1,
    progress: bool = True,
) -> "pandas.DataFrame":
    """Sets a study's shares beside those of all patterns of the same lengths.

    Most patterns are long, and people choose short ones. So each length has the weight that it has in the
    study: `expected` is what the study would show if everyone had kept their length, and chosen at random.

    Args:
        problem: What the people could choose from.
        patterns: What they chose. Each must be legal.
        by: A feature, "start", "end" or "length". A stroke counts as its whole part.
        time_limit: Lengths whose count is planned above this, or does not fit the memory, are estimated.
        seed: The seed of such an estimate.
        progress: Whether long work shows a bar.

    Returns:
        A row for each value, which is its index. `observed` and `expected` are shares, and `exact` is false
        if `expected` rests on an estimate. `expected` is NaN for a value of the study that no sample reached.

    >>> compare("3x3", ["1-2-3-6", "1-5-9-6", "1-2-5-6"], "turns").round(2)
           observed  expected  exact
    turns
    1          0.67      0.09   True
    2          0.33      0.91   True
    """
    pd = import_pandas()
    problem = Problem(problem)
    axis = _arguments.text("by", by).strip().lower().replace("-", "_").replace(" ", "_")
    if axis not in _AXES:
        raise ValueError(f"a study cannot be compared by {by!r}; use one of {', '.join(_AXES)}")
    study = parse_legal(problem, patterns)
    if not study:
        raise ValueError("the study has no patterns; give at least one")
    observed = Counter(_value(problem, pattern, axis) for pattern in study)
    lengths = Counter(map(len, study))

    shares, exact = _shares(problem, axis, sorted(lengths), time_limit, seed, progress)
    expected: dict[int, float] = defaultdict(float)
    for (length, value), share in shares.items():
        if length in lengths:
            expected[value] += share * lengths[length] / len(study)

    values = sorted({*observed, *expected, *(problem.dots if axis in ("start", "end") else ())})
    columns = {
        "observed": [observed[value] / len(study) for value in values],
        "expected": [expected.get(value, math.nan if observed[value] else 0.0) for value in values],
        "exact": exact,
    }
    frame: pandas.DataFrame = pd.DataFrame(columns, index=pd.Index(values, name=axis))
    return frame


def _value(problem: Problem, pattern: tuple[int, ...], axis: str) -> int:
    if axis == "length":
        return len(pattern)
    if axis in ("start", "end"):
        if not pattern:
            raise ValueError(f"the empty pattern has no {axis}; remove it from the study")
        return pattern[0 if axis == "start" else -1]
    features: Any = problem.features(pattern)
    return int(features[axis])


def _shares(
    problem: Problem, axis: str, lengths: list[int], time_limit: Time, seed: int, progress: bool
) -> tuple[dict[tuple[int, int], float], bool]:
    """For each length and value, its share of the patterns of that length. And whether all are exact."""
    if axis == "length":
        return {(length, length): 1.0 for length in lengths}, True
    by = ["length", axis]

    def between(shortest: int, longest: int) -> Problem:
        return Problem(problem, min_length=shortest, max_length=longest)

    def is_in_reach(length: int) -> bool:
        return plan(between(lengths[0], length), by=by, time_limit=time_limit).refusal is None

    shares: dict[tuple[int, int], float] = {}
    counted = lengths if is_in_reach(lengths[-1]) else list(takewhile(is_in_reach, lengths[:-1]))
    if counted:
        counts = count(between(counted[0], counted[-1]), by=by, time_limit=None, progress=progress)
        shares |= {key: cell / counts.by_length[key[0]] for key, cell in counts.table.items()}

    if rest := lengths[len(counted) :]:
        found = estimate(between(rest[0], rest[-1]), by=by, seed=seed, progress=progress)
        for length in rest:
            bits = {key: cell.bits for key, cell in found.table.items() if key[0] == length}
            if not bits:
                raise Refused(f"the patterns of length {length} can be neither counted nor sampled")
            # The estimates themselves may be too large for a float.
            largest = max(bits.values())
            total = sum(math.exp2(each - largest) for each in bits.values())
            shares |= {key: math.exp2(each - largest) / total for key, each in bits.items()}
    return shares, not rest
