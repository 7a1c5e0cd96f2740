from collections.abc import Sequence
from os import PathLike
from typing import Self, TypeAlias, TypedDict, final, type_check_only

from lockcount._problem import Features
from lockcount._progress import OnProgress

__all__ = [
    "VERSION",
    "Options",
    "Patterns",
    "Problem",
    "Question",
    "format_cost",
    "parse_seconds",
    "parse_size",
]

_Pattern: TypeAlias = str | Sequence[int]
_Interval: TypeAlias = tuple[float, float, float, bool]

VERSION: str

def format_cost(seconds: float, bytes: float) -> str: ...
def parse_size(text: str) -> int | None: ...
def parse_seconds(text: str) -> float | None: ...

@type_check_only
class _Cost(TypedDict):
    engine: str
    seconds: float
    memory_bytes: float
    threads: int
    shards: float
    refusal: str | None

@type_check_only
class _Counts(TypedDict):
    by_length: list[tuple[int, int]]
    cells: list[tuple[list[int], int]]
    mean: float | None
    whole: int | None
    symmetries: int | None

@type_check_only
class _Estimate(TypedDict):
    total: _Interval | None
    by_length: list[tuple[int, _Interval | None]]
    cells: list[tuple[list[int], _Interval]]
    mean: float | None
    samples: int

@final
class Patterns:
    def take(self, most: int) -> list[tuple[int, ...]]: ...

@final
class Problem:
    def __new__(
        cls,
        place: str | tuple[str, bytes] | list[list[int]],
        rule: str,
        min_length: int | None,
        max_length: int | None,
        clauses: list[tuple[str, str]],
    ) -> Self: ...
    @property
    def grid(self) -> str: ...
    @property
    def rule(self) -> str: ...
    @property
    def min_length(self) -> int: ...
    @property
    def max_length(self) -> int: ...
    @property
    def dots(self) -> list[int]: ...
    @property
    def has_walls(self) -> bool: ...
    @property
    def clauses(self) -> list[tuple[str, str]]: ...
    def baseline(self) -> Problem: ...
    def parse_pattern(self, pattern: _Pattern) -> list[int]: ...
    def check(self, pattern: _Pattern) -> str | None: ...
    def next_dots(self, pattern: _Pattern) -> list[int]: ...
    def features(self, pattern: _Pattern) -> Features: ...
    def patterns(self, seed: int | None) -> Patterns: ...

@final
class Options:
    def __new__(
        cls,
        engine: str,
        threads: int | None,
        memory: int | None,
        seconds: float,
        checkpoint: str | PathLike[str] | None,
        double_check: bool,
    ) -> Self: ...

@final
class Question:
    def __new__(
        cls, problem: Problem, by: list[str], bin: int | None, share: bool, up_to_symmetry: bool
    ) -> Self: ...
    @property
    def by(self) -> list[str]: ...
    def plan(self, options: Options) -> _Cost: ...
    def count(self, options: Options, on_progress: OnProgress) -> _Counts: ...
    def estimate(
        self, seed: int, samples: int | None, seconds: float | None, options: Options, on_progress: OnProgress
    ) -> _Estimate: ...
