"""A Markov model of the patterns that people choose."""

import heapq
import math
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import TypeAlias

from lockcount import _arguments, _progress
from lockcount._arguments import Grid, Pattern
from lockcount._problem import Problem, shortened
from lockcount.study._patterns import parse_all, parse_legal

_Dots: TypeAlias = tuple[int, ...]

# The choice to end a pattern. As an index, it is the last place of a list with a place for each choice.
_END = -1
# Under these rules a pattern can go on while any dot is left.
_RULES = ("gcd", "lineageos", "always-skip")
# The search for guesses looks ahead until this many dots past the minimum length.
_LOOKAHEAD = 3
# A bound is raised by this factor, so that rounding cannot take it below what it bounds.
_MARGIN = 1 + 1e-9
_MAX_SAMPLES = 10**8


class Model:
    """A second-order Markov model of a study.

    It counts what followed each two dots, the start and the end of a pattern included, and adds one to each
    count. Then it normalises over the choices that are legal at that point, so that the probabilities of all
    legal patterns sum to 1.

    Args:
        problem: What the people could choose from. So that no pattern gets stuck, it has the rule "gcd",
            "lineageos" or "always-skip", and any lengths, but no walls or constraints.
        patterns: What they chose. Each must be legal.

    >>> model = Model("3x3", ["1-2-3-6"] * 9 + ["1-4-7-8"])
    >>> next(model.guesses())
    (1, 2, 3, 6)
    """

    def __init__(self, problem: Grid | Problem, patterns: Iterable[Pattern]) -> None:
        self.problem = Problem(problem)
        """What the people could choose from."""
        _require_no_dead_ends(self.problem)
        study = parse_legal(self.problem, patterns)
        self._size = len(study)
        self._min_length = self.problem.min_length
        # Each list of weights has a place for every number of a dot, and one for the end.
        self._ones = [1] * (self.problem.dots[-1] + 2)
        self._weights: dict[_Dots, list[int]] = {}
        for pattern in study:
            for length, choice in enumerate((*pattern, _END)):
                context = pattern[:length][-2:]
                if context not in self._weights:
                    self._weights[context] = self._ones.copy()
                self._weights[context][choice] += 1

    def __repr__(self) -> str:
        return f"<Model of {self._size} patterns on {shortened(str(self.problem))}>"

    def probability(self, pattern: Pattern) -> float:
        """The probability of one pattern, which is 0 for an illegal one."""
        dots = self.problem.parse(pattern)
        if self.problem.check(dots):
            return 0.0
        probability = 1.0
        for length, choice in enumerate((*dots, _END)):
            _, weights, total = self._choices(dots[:length])
            probability *= weights[choice] / total
        return probability

    def guesses(self) -> Iterator[tuple[int, ...]]:
        """Every pattern once, from the likeliest down. The memory grows with the number that is taken."""
        prospects = _Prospects(self)
        # An entry stands for a prefix with its next choice, and for the worse choices after that one. Its
        # key bounds the probability of all that begins so, and is the very probability where the choice ends.
        heap: list[tuple[float, _Dots, list[int], float, int]] = []

        def push(prefix: _Dots, choices: list[int], probability: float, total: int) -> None:
            bound = probability * (prospects.after(prefix)[choices[-1]] / total)
            heapq.heappush(heap, (-bound, prefix, choices, probability, total))

        def enter(prefix: _Dots, probability: float) -> None:
            choices, _, total = self._choices(prefix)
            choices.sort(key=prospects.after(prefix).__getitem__)
            push(prefix, choices, probability, total)

        enter((), 1.0)
        while heap:
            _, prefix, choices, probability, total = heapq.heappop(heap)
            choice = choices.pop()
            if choices:
                push(prefix, choices, probability, total)
            if choice == _END:
                yield prefix
            else:
                enter((*prefix, choice), probability * (self._weights_after(prefix)[choice] / total))

    def guess_numbers(
        self,
        patterns: Iterable[Pattern],
        seed: int | None = None,
        *,
        samples: int = 100_000,
        progress: bool = True,
    ) -> list[float]:
        """Estimates how many guesses each pattern takes, by the method of Dell'Amico and Filippone (2015).

        It draws `samples` patterns from the model. Each one that is likelier than the pattern stands for
        1 / (samples × its probability) earlier guesses. The estimate is too low for a pattern that is less
        likely than nearly all samples. An illegal pattern is never guessed, and its number is infinite.
        """
        wanted = [self.probability(pattern) for pattern in parse_all(self.problem, patterns)]
        samples = _arguments.whole("samples", samples, 1, _MAX_SAMPLES)
        generator = random.Random(None if seed is None else _arguments.whole("seed", seed))
        with _progress.bar("sampling", progress) as report:
            drawn = sorted(self._draw(samples, generator, report), reverse=True)
        # A probability is 0 only where it is too small for a float.
        earlier = [0.0, *accumulate(times / (samples * each) if each else math.inf for each, times in drawn)]
        negated = [-each for each, _ in drawn]
        return [1 + earlier[bisect_left(negated, -each)] if each else math.inf for each in wanted]

    def _weights_after(self, prefix: _Dots) -> list[int]:
        return self._weights.get(prefix[-2:], self._ones)

    def _choices(self, prefix: _Dots) -> tuple[list[int], list[int], int]:
        """The legal choices after a prefix, the weights of all choices, and the sum of the legal ones'."""
        choices = self.problem._native.next_dots(prefix)
        if len(prefix) >= self._min_length:
            choices.append(_END)
        weights = self._weights_after(prefix)
        return choices, weights, sum(map(weights.__getitem__, choices))

    def _draw(
        self, samples: int, generator: random.Random, report: _progress.OnProgress
    ) -> Iterator[tuple[float, int]]:
        """The probability of each pattern that is drawn, and how often it is. Draws share their prefixes."""
        pending: list[tuple[_Dots, float, int]] = [((), 1.0, samples)]
        done = 0
        while pending:
            prefix, probability, times = pending.pop()
            choices, weights, total = self._choices(prefix)
            drawn = generator.choices(choices, list(map(weights.__getitem__, choices)), k=times)
            for choice, often in Counter(drawn).items() if times > 1 else [(drawn[0], 1)]:
                with_choice = probability * (weights[choice] / total)
                if choice == _END:
                    done += often
                    report(done / samples)
                    yield with_choice, often
                else:
                    pending.append(((*prefix, choice), with_choice, often))


class _Prospects:
    """Bounds how likely the best ending of a prefix is, from its length and its last two dots.

    A prefix is far likelier than any pattern that begins with it. Without this bound, the search for guesses
    would enter millions of prefixes that lead to no early guess.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._problem = model.problem
        self._dots = model.problem.dots
        self._prospects: dict[tuple[int, _Dots], list[float]] = {}
        self._bounds: dict[tuple[int, _Dots], float] = {}
        self._open: dict[_Dots, list[int]] = {}
        # Far ahead the bound is too loose to help, and the recursion must stay shallow.
        self._horizon = min(model.problem.min_length + _LOOKAHEAD, 50)

    def after(self, prefix: _Dots) -> list[float]:
        """For each choice after a prefix, its weight times a bound on the probability of what follows it."""
        return self._prospects.get((len(prefix), prefix[-2:])) or self._work_out(len(prefix), prefix[-2:])

    def _work_out(self, length: int, context: _Dots) -> list[float]:
        prospects = list(map(float, self._model._weights_after(context)))
        if length < self._horizon:
            for dot in self._dots:
                prospects[dot] *= self._bound(length + 1, (*context[-1:], dot))
        self._prospects[length, context] = prospects
        return prospects

    def _bound(self, length: int, context: _Dots) -> float:
        if length >= self._problem.max_length:
            return 1.0
        # All contexts that the study lacks are alike but for their last dot. The end stands for their first.
        if len(context) == 2 and context not in self._model._weights:
            context = (_END, context[1])
        if (length, context) not in self._bounds:
            self._bounds[length, context] = self._best_share(length, context)
        return self._bounds[length, context]

    def _best_share(self, length: int, context: _Dots) -> float:
        last = context[-1:]
        if last not in self._open:
            self._open[last] = self._problem.next_dots(last)
        weights = self._model._weights_after(context)
        # A dot that is open from the last one alone is a choice unless it is visited. At worst, the earlier
        # dots of the prefix are those with the greatest weights.
        sure = sorted((weights[dot] for dot in self._open[last] if dot not in context), reverse=True)
        unknown = length - len(context) + (context[0] == _END)
        may_end = length >= self._problem.min_length
        least_total = sum(sure[unknown:]) + (weights[_END] if may_end else 0)

        prospects = self._work_out(length, context)
        choices = [dot for dot in self._dots if dot not in context] + [_END] * may_end
        # The total also holds the weight of the choice itself.
        shares = (prospects[choice] / max(least_total, weights[choice]) for choice in choices)
        return _MARGIN * max(shares, default=1.0)


def _require_no_dead_ends(problem: Problem) -> None:
    if problem.rule not in _RULES:
        rules = ", ".join(_RULES)
        raise ValueError(f"a pattern can get stuck under the rule {problem.rule}; a model takes {rules}")
    constraints = [name for name, _ in problem._native.clauses if name not in ("free-points", "zero-based")]
    if constraints or problem._native.has_walls:
        cause = ", ".join(constraints) or "walls"
        raise ValueError(f"a model takes no walls or constraints, and the problem has {cause}; drop them")
    if problem.min_length > problem.max_length:
        raise ValueError(
            f"{problem.grid} has fewer dots than min_length, and so no patterns; give a lower one"
        )
