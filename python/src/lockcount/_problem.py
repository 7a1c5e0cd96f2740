"""A problem: which patterns are meant."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, TypedDict, Unpack

from lockcount import _arguments, _native, _progress
from lockcount._arguments import Grid, Layout, Numbers, Paths, Pattern

_MAX_BATCH = 4096
_MAX_SAMPLE = 10**8


class Keywords(TypedDict, total=False):
    """What describes a problem beside its grid. See `Problem`."""

    layout: Layout | None
    rule: str | None
    min_length: int | Literal["all"] | None
    max_length: int | None
    start: Numbers | None
    end: Numbers | None
    include: Numbers | None
    exclude: Numbers | None
    prefix: Pattern | None
    draws: Paths | None
    avoids: Paths | None
    drawing: Paths | None
    at: str | Iterable[str] | Mapping[int, Numbers] | None
    where: str | Iterable[str] | Mapping[str, Numbers] | None
    max_step: int | None
    free_points: int | None
    zero_based: bool | None


class Features(TypedDict):
    """What `Problem.features` measures. `start` and `end` are None for the empty pattern."""

    knight_moves: int
    overlaps: int
    turns: int
    crossings: int
    stroke: float
    length: int
    start: int | None
    end: int | None


class Problem:
    """The patterns of a grid or a layout, under a rule and constraints.

    Each keyword is a flag of the command, and takes that flag's text or a value of Python's.

    Args:
        grid: Such as "3x4" or (3, 4). Given another problem, the keywords replace that one's.
        layout: In place of a grid: a file, a picture with several lines, or a list of coordinates.
        rule: "gcd" (the default), "lineageos", "never-skip", "always-skip", "king", "queen" or "rook".
        min_length: The fewest dots, 4 by default, or "all".
        max_length: The most dots, all by default.
        start, end: The dots that a pattern may start or end on, such as "corners", "1,5..9" or [1, 3].
        include, exclude: The dots that it visits all of, or none of.
        prefix: The dots that it begins with.
        draws, avoids: Paths whose segments it draws all of, or none of: "2-3,8-13" or [[2, 3], [8, 13]].
        drawing: Paths whose segments it draws, and no other.
        at: The dots that are allowed at positions from 1, such as "4=4,6" or {4: [4, 6]}.
        where: Conditions on features, such as ["overlaps=0", "turns=..4"] or {"turns": range(5)}.
        max_step: The furthest that a step moves along any axis.
        free_points: The number of further dots, which lie on no line.
        zero_based: Whether the dots are numbered from 0.

    >>> phone = Problem("3x3", start="corners")
    >>> phone
    <Problem 3x3, rule gcd, lengths 4 to 9, start 1,3,7,9>
    >>> next(phone.patterns())
    (1, 2, 3, 4)
    """

    def __init__(self, grid: "Grid | Problem | None" = None, **keywords: Unpack[Keywords]) -> None:
        for name in keywords:
            if name not in Keywords.__annotations__:
                raise TypeError(
                    f"unexpected keyword {name!r}; help(lockcount.Problem) lists those of a problem"
                )
        layout = keywords.get("layout")
        if grid is not None and layout is None:
            place = grid._place if isinstance(grid, Problem) else _arguments.grid(grid)
        elif grid is None and layout is not None:
            place = _arguments.layout(layout)
        else:
            raise TypeError("give either a grid, such as '3x3', or layout=")
        earlier = grid._settings if isinstance(grid, Problem) else {}
        zero_based = keywords.get("zero_based", earlier.get("zero_based")) or False
        zero_based = _arguments.flag("zero_based", zero_based)
        settings = dict(earlier)
        for name, value in keywords.items():
            if value is None:
                settings.pop(name, None)
            elif name != "layout":
                settings[name] = _plain(name, value, zero_based)
        self.__setstate__((place, settings))

    def __getstate__(self) -> tuple[_arguments.Place, dict[str, Any]]:
        return self._place, self._settings

    def __setstate__(self, state: tuple[_arguments.Place, dict[str, Any]]) -> None:
        self._place: _arguments.Place = state[0]
        self._settings: dict[str, Any] = state[1]
        constraints = dict(self._settings)
        rule = constraints.pop("rule", "gcd")
        min_length = constraints.pop("min_length", 4)
        max_length = constraints.pop("max_length", None)
        self._zero_based: bool = constraints.pop("zero_based", False)
        clauses = [(name.replace("_", "-"), text) for name, texts in constraints.items() for text in texts]
        if self._zero_based:
            clauses.append(("zero-based", ""))
        self._native = _native.Problem(self._place, rule, min_length, max_length, clauses)

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return f"<Problem {shortened(str(self))}>"

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Problem) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.rule, self.min_length, self.max_length, self.constraints))

    @property
    def grid(self) -> str:
        """The name of the grid or the layout."""
        return self._native.grid

    @property
    def rule(self) -> str:
        """The rule that every step obeys."""
        return self._native.rule

    @property
    def min_length(self) -> int:
        """The fewest dots in a pattern."""
        return self._native.min_length

    @property
    def max_length(self) -> int:
        """The most dots in a pattern."""
        return self._native.max_length

    @property
    def constraints(self) -> str:
        """The constraints as the command prints them, such as "start 1,3; max-step 2"."""
        return "; ".join(f"{name} {value}".rstrip() for name, value in self._native.clauses)

    @property
    def dots(self) -> list[int]:
        """The numbers of all dots."""
        return self._native.dots

    def parse(self, pattern: Pattern) -> tuple[int, ...]:
        """The dots of a pattern such as "1-3-6-9", "1369" or [1, 3, 6, 9], which need not be legal."""
        return tuple(self._native.parse_pattern(_arguments.pattern(pattern, self._zero_based)))

    def check(self, pattern: Pattern) -> str | None:
        """Why a pattern is illegal, or None if it is legal. A dot that the grid lacks is a ValueError."""
        return self._native.check(_arguments.pattern(pattern, self._zero_based))

    def features(self, pattern: Pattern) -> Features:
        """The features of a pattern, which need not be legal, as a dict."""
        return self._native.features(_arguments.pattern(pattern, self._zero_based))

    def next_dots(self, pattern: Pattern) -> list[int]:
        """The dots that may follow the beginning of a pattern, whether or not it can then be finished."""
        return self._native.next_dots(_arguments.pattern(pattern, self._zero_based))

    def patterns(self) -> Iterator[tuple[int, ...]]:
        """Every pattern, ordered by dot and each before its extensions, in constant memory.

        Raises:
            Refused: If the next pattern is out of reach.
        """
        source = self._native.patterns(None)
        # The first batches are small, so that nobody waits for patterns that they will not take.
        size = 1
        while batch := source.take(size):
            yield from batch
            size = min(2 * size, _MAX_BATCH)

    def sample(self, n: int = 1, seed: int | None = None, *, progress: bool = True) -> list[tuple[int, ...]]:
        """Draws `n` patterns exactly uniformly, with replacement. The same seed draws the same ones.

        Raises:
            Refused: If there is no pattern, or patterns are too rare to be drawn.
        """
        n = _arguments.whole("n", n, most=_MAX_SAMPLE)
        seed = secrets.randbits(64) if seed is None else _arguments.whole("seed", seed)
        source = self._native.patterns(seed)
        drawn: list[tuple[int, ...]] = []
        with _progress.bar("sampling", progress) as report:
            while len(drawn) < n and (batch := source.take(min(n - len(drawn), _MAX_BATCH))):
                drawn += batch
                report(len(drawn) / n)
        return drawn


def _plain(name: str, value: Any, zero_based: bool) -> object:
    """A keyword's value in a form that can be kept. For a constraint, that is a list of its texts."""
    match name:
        case "rule":
            return _arguments.text(name, value)
        case "zero_based":
            return zero_based
        case "min_length" if isinstance(value, str) and value.lower() == "all":
            return None
        case "min_length" | "max_length":
            return _arguments.number(name, value)
        case "max_step" | "free_points":
            return [str(_arguments.number(name, value))]
        case "prefix":
            return [_arguments.path(name, value, zero_based)]
        case "draws" | "avoids" | "drawing":
            return [_arguments.paths(name, value, zero_based)]
        case "at" | "where":
            return _arguments.assignments(name, value)
        case _:
            return [_arguments.numbers(name, value)]


def shortened(text: str) -> str:
    """Text that fits a line, for a repr."""
    return text if len(text) <= 100 else text[:99] + "…"
