"""What counts, estimates and plans give."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, Context, Decimal
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias

from lockcount import _native
from lockcount._problem import Problem, shortened

if TYPE_CHECKING:
    import pandas

Key: TypeAlias = Any
"""A value of the one axis of a table, or a tuple with a value for each of its two."""

# Below this many bits a number fits a float.
_FLOAT_BITS = 1023
# A repr rounds a count from this size on.
_LONG = 10**40


def import_pandas() -> ModuleType:
    """pandas, or an error that says how to get it."""
    try:
        import pandas
    except ImportError as cause:
        raise ImportError("a frame needs pandas; install it with: pip install pandas") from cause
    return pandas


def column_name(axis: str) -> str:
    """An axis as it is named in a frame, and in the features of a pattern."""
    return axis.replace("-", "_")


def _frame(
    by: Sequence[str], keys: Collection[Key], columns: dict[str, tuple[list[Any], Any]]
) -> "pandas.DataFrame":
    """A column for each axis, and then `columns`, each of which is its values and its dtype."""
    pd = import_pandas()
    places = [key if len(by) == 2 else (key,) for key in keys]
    axes = {column_name(axis): ([place[nth] for place in places], "int64") for nth, axis in enumerate(by)}
    series = {name: pd.Series(values, dtype=dtype) for name, (values, dtype) in (axes | columns).items()}
    frame: pandas.DataFrame = pd.DataFrame(series)
    return frame


def _subject(problem: Problem, by: Sequence[str]) -> str:
    return shortened(str(problem)) + ("" if list(by) == ["length"] else f", by {','.join(by)}")


@dataclass(frozen=True, repr=False)
class Counts:
    """Exact counts. Each is a Python integer.

    Attributes:
        problem: What was counted.
        total: The sum over all lengths.
        by_length: The count of each length.
        by: The one or two axes of the table.
        table: The count of each value, or of each pair of values. A dot has an entry even if its count is 0
            in a table with one axis. Any other value that is absent has no patterns. A bin is named by its
            least value.
        mean: The mean of the feature, in a table by one feature alone.
        whole: With `share=True`, the total without constraints.
        symmetries: With `up_to_symmetry=True`, how many there are. The counts are then of classes.
    """

    problem: Problem
    total: int
    by_length: dict[int, int]
    by: tuple[str, ...]
    table: dict[Key, int]
    mean: float | None
    whole: int | None
    symmetries: int | None

    @property
    def bits(self) -> float | None:
        """The base-2 logarithm of the total, unless that is 0."""
        return math.log2(self.total) if self.total else None

    @property
    def share(self) -> float | None:
        """With `share=True`, the total as a share of the `whole`, unless that is 0.

        Classes under fewer symmetries can outnumber the whole, and are then no share of it.
        """
        return self.total / self.whole if self.whole and self.total <= self.whole else None

    def to_pandas(self) -> "pandas.DataFrame":
        """The table, with a column for each axis, and `count`, which holds exact Python integers."""
        return _frame(self.by, self.table, {"count": (list(self.table.values()), object)})

    def __repr__(self) -> str:
        total = str(self.total) if self.total < _LONG else f"{Decimal(self.total):.5e} (rounded here)"
        unit = "patterns" if self.symmetries is None else "classes"
        return f"<Counts {_subject(self.problem, self.by)}: {total} {unit}>"


@dataclass(frozen=True, repr=False)
class Interval:
    """An estimated count, with its 95% interval.

    The numbers are floats. Past 1e307, where floats end, they are `decimal.Decimal`.

    Attributes:
        estimate: The estimate.
        low: The lower end of the interval.
        high: Its upper end, which is infinite if it is not reliable.
        reliable: Whether enough samples carry the estimate for the interval to be believed.
        bits: The base-2 logarithm of the estimate.
    """

    estimate: float | Decimal
    low: float | Decimal
    high: float | Decimal
    reliable: bool
    bits: float

    def __repr__(self) -> str:
        return f"<Interval {_in_words(self)}>"


def interval(found: tuple[float, float, float, bool]) -> Interval:
    """From the logarithms that the library gives."""
    *logs, reliable = found
    if max(log for log in logs if math.isfinite(log)) < _FLOAT_BITS:
        return Interval(2.0 ** logs[0], 2.0 ** logs[1], 2.0 ** logs[2], reliable, logs[0])
    context = Context(prec=12, Emax=MAX_EMAX)
    estimate, low, high = (context.power(2, Decimal(log)) for log in logs)
    return Interval(estimate, low, high, reliable, logs[0])


def _in_words(found: Interval) -> str:
    low, high = (Decimal(end) for end in (found.low, found.high))
    # The ends are rounded outwards, so that the interval never looks narrower than it is.
    low = Context(prec=3, rounding="ROUND_FLOOR").plus(low)
    high = Context(prec=3, rounding="ROUND_CEILING").plus(high)
    ends = f"{low:g} to {high:g}" if found.reliable else f"{low:g} or more, not reliable"
    return f"≈{Decimal(found.estimate):.3g} ({ends})"


@dataclass(frozen=True, repr=False)
class Estimate:
    """Estimated counts. What no sample reached is unknown, and perhaps not 0: it is None, or absent.

    Attributes:
        problem: What was estimated.
        total: The sum over all lengths.
        by_length: The estimate of each length.
        by: The one or two axes of the table.
        table: The estimate of each value, or of each pair of values, that a sample reached.
        mean: The estimated mean of the feature, in a table by one feature alone.
        whole: With `share=True`, the total without constraints.
        seed: The seed, which with the number of `samples` repeats the estimate.
        samples: The number of samples.
    """

    problem: Problem
    total: Interval | None
    by_length: dict[int, Interval | None]
    by: tuple[str, ...]
    table: dict[Key, Interval]
    mean: float | None
    whole: Interval | None
    seed: int
    samples: int

    @property
    def share(self) -> float | None:
        """With `share=True`, the estimated total as a share of the `whole`."""
        if self.total is None or self.whole is None:
            return None
        return math.exp2(min(0.0, self.total.bits - self.whole.bits))

    def to_pandas(self) -> "pandas.DataFrame":
        """The table, with a column for each axis, and `estimate`, `low`, `high`, `reliable` and `bits`."""
        names = ["estimate", "low", "high", "reliable", "bits"]
        columns = {name: ([getattr(cell, name) for cell in self.table.values()], None) for name in names}
        return _frame(self.by, self.table, dict(columns))

    def __repr__(self) -> str:
        total = "unknown" if self.total is None else _in_words(self.total)
        return f"<Estimate {_subject(self.problem, self.by)}: {total}>"


@dataclass(frozen=True, repr=False)
class Plan:
    """How a count would run. The figures are rough, and may be astronomical.

    Attributes:
        problem: What would be counted.
        engine: The method.
        seconds: The time of all that is left to do.
        memory_bytes: The peak of the memory.
        threads: The threads that it would use.
        shards: The parts that it would be counted in.
        refusal: Why `count` would raise `Refused`, or None if it would not.
    """

    problem: Problem
    engine: str
    seconds: float
    memory_bytes: int
    threads: int
    shards: int
    refusal: str | None

    def __repr__(self) -> str:
        cost = f"{self.engine}, about {_native.format_cost(self.seconds, self.memory_bytes)}"
        return f"<Plan {shortened(str(self.problem))}: {cost}{', refused' if self.refusal else ''}>"
