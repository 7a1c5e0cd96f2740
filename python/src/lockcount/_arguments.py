"""Checks Python's values, and writes them as the text that the library reads."""

import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import timedelta
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from lockcount import _native

Grid: TypeAlias = str | Sequence[int]
Layout: TypeAlias = str | os.PathLike[str] | Iterable[Iterable[int]]
Place: TypeAlias = str | tuple[str, bytes] | list[list[int]]
Numbers: TypeAlias = str | int | Iterable[int]
Pattern: TypeAlias = str | int | Iterable[int]
Paths: TypeAlias = str | Iterable[int] | Iterable[str | Iterable[int]]
Time: TypeAlias = str | float | timedelta | None

_MAX_WHOLE = 2**64 - 1
_MAX_COORDINATE = 2**63 - 1
_MAX_THREADS = 1024
_MAX_LAYOUT_BYTES = 2**20
# No sound argument has more items, and an endless iterator must not fill the memory.
_MAX_ITEMS = 100_000


def _wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def _is_whole(value: object) -> bool:
    # An array of numpy has __index__ too.
    return hasattr(value, "__index__") and not isinstance(value, bool | Iterable)


def whole(name: str, value: Any, least: int = 0, most: int = _MAX_WHOLE) -> int:
    """An integer of Python's or numpy's, within bounds."""
    if not _is_whole(value):
        raise _wrong_type(name, "a whole number", value)
    given = operator.index(value)
    if given < least:
        raise ValueError(f"{name} must be at least {least}")
    if given > most:
        raise ValueError(f"{name} must be at most {most}")
    return given


def number(name: str, value: object, least: int = 0, most: int = _MAX_WHOLE) -> int:
    """The same, or its digits as the command would take them."""
    if isinstance(value, str):
        if not value.strip().isdecimal():
            raise ValueError(f"{name} {value!r} is not a whole number")
        value = int(value)
    return whole(name, value, least, most)


def flag(name: str, value: object) -> bool:
    """True or False. Text such as "no" would be taken for true."""
    if value not in (True, False):
        raise _wrong_type(name, "True or False", value)
    return bool(value)


def text(name: str, value: object) -> str:
    """A string."""
    if not isinstance(value, str):
        raise _wrong_type(name, "a string", value)
    return value


def _items(name: str, value: object, wanted: str) -> list[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping):
        raise _wrong_type(name, wanted, value)
    items = list(islice(value, _MAX_ITEMS + 1))
    if len(items) > _MAX_ITEMS:
        raise ValueError(f"{name} has more than the limit of {_MAX_ITEMS} items")
    return items


def _in_order(name: str, value: object, wanted: str) -> list[Any]:
    if isinstance(value, Set):
        raise TypeError(f"{name} needs an order, and a set has none; give a list")
    return _items(name, value, wanted)


def grid(value: Grid) -> str:
    """A grid such as 3x4."""
    if isinstance(value, str):
        return value
    return "x".join(str(whole("a side", side)) for side in _in_order("grid", value, "like '3x4' or (3, 4)"))


def layout(value: Layout) -> Place:
    """The name and bytes of a file, or of text with several lines, or else coordinates."""
    if isinstance(value, str) and "\n" in value:
        name, data = "layout", value.encode()
    elif isinstance(value, str | os.PathLike):
        with Path(value).open("rb") as file:
            name, data = f"layout {os.fspath(value)}", file.read(_MAX_LAYOUT_BYTES + 1)
    else:
        points = _in_order("layout", value, "a path, a picture or a list of points")
        return [_point(point) for point in points]
    if len(data) > _MAX_LAYOUT_BYTES:
        raise ValueError(f"{name} is larger than the limit of 1 MiB for a layout; is it the right one?")
    return name, data


def _point(value: object) -> list[int]:
    coordinates = _in_order("a point", value, "a list of coordinates")
    return [whole("a coordinate", each, -_MAX_COORDINATE, _MAX_COORDINATE) for each in coordinates]


def numbers(name: str, value: Numbers) -> str:
    """A set such as 1,3,5..9."""
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value and value.step == 1:
        return f"{whole(name, value[0])}..{whole(name, value[-1])}"
    members = [value] if _is_whole(value) else _items(name, value, "a string, a number or a list of numbers")
    return ",".join(str(whole(f"a number in {name}", member)) for member in members) or "none"


def pattern(value: Pattern, zero_based: bool, name: str = "a pattern") -> str | list[int]:
    """A pattern's text, or its numbers. One number is read as text, since pandas makes one of 1369."""
    if isinstance(value, str):
        return value
    # A model asks about millions of such tuples.
    if type(value) is tuple and all(type(dot) is int and 0 <= dot <= _MAX_WHOLE for dot in value):
        return list(value)
    if _is_whole(value) and not zero_based:
        return str(whole(name, value))
    return [whole(f"a dot of {name}", dot) for dot in _in_order(name, value, "a string or a list of dots")]


def path(name: str, value: Pattern, zero_based: bool) -> str:
    """A pattern such as 1-2-5."""
    dots = pattern(value, zero_based, name)
    return dots if isinstance(dots, str) else "-".join(map(str, dots))


def paths(name: str, value: Paths, zero_based: bool) -> str:
    """Paths such as 2-3,8-13-18, from one path or a list of them."""
    if isinstance(value, str):
        return value
    items = _items(name, value, "a string, a path or a list of paths")
    if items and all(map(_is_whole, items)):
        return path(name, value if isinstance(value, Set) else items, zero_based)
    return ",".join(path(name, item, zero_based) for item in items) or "none"


def assignments(name: str, value: str | Iterable[str] | Mapping[Any, Numbers]) -> list[str]:
    """Texts such as turns=..4, from one, a list of them, or a dict."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, Mapping):
        return [f"{key}={numbers(name, allowed)}" for key, allowed in value.items()]
    return [text(f"an item of {name}", item) for item in _items(name, value, "a string, a list or a dict")]


def axes(value: str | Sequence[str]) -> list[str]:
    """The names of a table's axes."""
    if isinstance(value, str):
        return value.split(",")
    return [text("an item of by", item) for item in _in_order("by", value, "a string or a list of them")]


def threads(value: int | None) -> int | None:
    """A number of threads, or None for all cores."""
    return None if value is None else number("threads", value, 1, _MAX_THREADS)


def _has_unit(value: str) -> bool:
    return value.rstrip()[-1:].isalpha()


def size(value: str | int | None) -> int | None:
    """A number of bytes, or None for what is free."""
    if not isinstance(value, str):
        return None if value is None else whole("memory", value, 1)
    parsed = _native.parse_size(value)
    if not parsed or not _has_unit(value):
        raise ValueError(
            f"memory {value!r} is no size; give one such as '600M' or '8G', or bytes as a number"
        )
    return parsed


def seconds(value: Time) -> float:
    """A time limit, which is infinite if there is none."""
    if value is None or (isinstance(value, str) and value.lower() == "none"):
        return math.inf
    if isinstance(value, str):
        parsed = _native.parse_seconds(value)
        if parsed is None or not _has_unit(value):
            raise ValueError(f"time_limit {value!r} is no time; give one such as '90s' or '2h', or None")
        return parsed
    given: Any = value.total_seconds() if isinstance(value, timedelta) else value
    if not isinstance(given, Real) or isinstance(given, bool):
        raise _wrong_type("time_limit", "a string, seconds, a timedelta or None", value)
    if given < 0 or given != given:
        raise ValueError("time_limit must be at least 0")
    return float(given) if given < _MAX_WHOLE else math.inf


def folder(value: str | os.PathLike[str] | None) -> Path | None:
    """The absolute path of a checkpoint, since another thread may change the working folder."""
    if value is None:
        return None
    if not isinstance(value, str | os.PathLike):
        raise _wrong_type("checkpoint", "a path", value)
    if not os.fspath(value):
        raise ValueError("checkpoint is empty; give a folder, or None")
    return Path(value).expanduser().absolute()
