"""Counts Android-style unlock patterns exactly, on any N×M grid.

Keywords are the flags of the command `lockcount`, and dots are numbered from 1, row by row.

>>> import lockcount
>>> lockcount.count("3x3").total
389112
>>> lockcount.Problem("3x3").check([1, 3, 6, 9])
'the step 1→3 skips dot 2, which is not yet visited'

`lockcount.study` sets the patterns that people chose against these counts.
"""

from lockcount import _native, study
from lockcount._counting import count, estimate, plan
from lockcount._errors import CheckFailed, Refused
from lockcount._problem import Features, Problem
from lockcount._results import Counts, Estimate, Interval, Plan

__version__: str = _native.VERSION

__all__ = [
    "CheckFailed",
    "Counts",
    "Estimate",
    "Features",
    "Interval",
    "Plan",
    "Problem",
    "Refused",
    "count",
    "estimate",
    "plan",
    "study",
]
