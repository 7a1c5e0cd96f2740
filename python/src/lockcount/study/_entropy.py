"""Partial guessing entropy."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real

# Sums of many probabilities are off by less than this share.
_ROUNDING = 1e-9


def guessing_entropy(probabilities: Iterable[float], alpha: float) -> float:
    """Bonneau's partial guessing entropy (2012), in bits.

    An attacker who wants to break the share `alpha` of all accounts has as much work as they would have with
    random keys of so many bits.

    Args:
        probabilities: Those of all patterns, in any order, or of the likeliest up to a sum of `alpha`.
        alpha: Above 0, and at most 1.

    >>> round(guessing_entropy([1 / 2, 1 / 4, 1 / 8, 1 / 8], 0.75), 3)
    1.263
    """
    if not isinstance(alpha, Real):
        raise TypeError(f"alpha must be a number, not {type(alpha).__name__}")
    if not 0 < float(alpha) <= 1:
        raise ValueError(f"alpha must be above 0 and at most 1, not {alpha}")
    if isinstance(probabilities, str | bytes | Mapping):
        raise TypeError(f"probabilities must be a list of numbers, not {type(probabilities).__name__}")
    descending = sorted(probabilities, reverse=True)
    if not all(0 <= each <= 1 for each in descending) or math.fsum(descending) > 1 + 1e-6:
        raise ValueError(
            "probabilities must lie from 0 to 1, and sum to at most 1; divide counts by their sum"
        )

    reached = 0.0
    work = 0.0
    for guesses, probability in enumerate(map(float, descending), start=1):
        reached += probability
        work += guesses * probability
        if reached >= alpha * (1 - _ROUNDING):
            # The accounts that are not broken take all the guesses.
            work += (1 - reached) * guesses
            return math.log2(2 * work / reached - 1) - math.log2(2 - reached)
    raise ValueError(f"the probabilities sum to {reached:.6g}, which is below alpha; give more of them")
