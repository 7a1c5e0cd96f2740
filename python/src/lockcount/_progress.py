"""A progress bar on stderr, where tqdm is installed."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeAlias

OnProgress: TypeAlias = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1."""

# Quicker work shows no bar, and so does not wait for the import of tqdm.
_DELAY_SECONDS = 0.5
_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@contextmanager
def bar(label: str, is_wanted: bool) -> Iterator[OnProgress]:
    """Gives the function that work reports to."""
    due = time.monotonic() + _DELAY_SECONDS
    shown = None

    def report(share: float) -> None:
        nonlocal is_wanted, shown
        if is_wanted and shown is None and time.monotonic() >= due:
            try:
                from tqdm.auto import tqdm
            except ImportError:
                is_wanted = False
            else:
                shown = stack.enter_context(
                    tqdm(desc=label, total=1.0, bar_format=_FORMAT, leave=False, miniters=0)
                )
        if shown is not None:
            # The threads of a count report out of order, and a bar must not go back or past its end.
            shown.update(max(0.0, min(share, 0.999) - shown.n))

    with ExitStack() as stack:
        yield report
