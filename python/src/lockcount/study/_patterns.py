"""Reads the patterns of a study."""

from collections.abc import Iterable, Mapping

from lockcount._arguments import Pattern
from lockcount._problem import Problem


def parse_all(problem: Problem, patterns: Iterable[Pattern]) -> list[tuple[int, ...]]:
    """The dots of each pattern. An error says which pattern it is about."""
    # A dict or a frame would be read as its keys, and a string as its letters.
    if isinstance(patterns, str | bytes | Mapping) or hasattr(patterns, "columns"):
        raise TypeError(f"patterns must be a list or one column of them, not {type(patterns).__name__}")
    parsed = []
    for index, pattern in enumerate(patterns):
        try:
            parsed.append(problem.parse(pattern))
        except (TypeError, ValueError) as cause:
            kind = TypeError if isinstance(cause, TypeError) else ValueError
            raise kind(f"the pattern at index {index}: {cause}") from None
    return parsed


def parse_legal(problem: Problem, patterns: Iterable[Pattern]) -> list[tuple[int, ...]]:
    """The same, for patterns that must be legal."""
    parsed = parse_all(problem, patterns)
    for index, pattern in enumerate(parsed):
        if reason := problem.check(pattern):
            dots = "-".join(map(str, pattern))
            raise ValueError(f"the pattern at index {index}, {dots}, is illegal: {reason}; fix or remove it")
    return parsed
