"""The examples of the manual, and of the docstrings."""

import doctest
import importlib
import pkgutil
from pathlib import Path

import pytest

import lockcount

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_page_prints_what_it_shows(page):
    # A blank line ends an example's output, where Markdown has a fence.
    text = (PROJECT / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert failed == 0 < attempted


def test_the_docstrings_print_what_they_show():
    names = [module.name for module in pkgutil.walk_packages(lockcount.__path__, "lockcount.")]
    modules = [lockcount, *map(importlib.import_module, names)]
    results = [doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE) for module in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 10
