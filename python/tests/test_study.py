"""The statistics, against their definitions. All studies here are generated."""

import math
import random
from bisect import bisect_left
from collections import Counter
from itertools import islice, pairwise

import pandas as pd
import pytest

import lockcount
from lockcount import Problem
from lockcount.study import Model, compare, guessing_entropy

PHONE = Problem("3x3")


def made_up_study(problem, size, seed=1):
    """Short patterns, with a liking for small steps in the numbering."""
    draw = random.Random(seed)
    study = []
    for _ in range(size):
        pattern = ()
        for _ in range(min(problem.min_length + draw.randint(0, 3), problem.max_length)):
            dots = problem.next_dots(pattern)
            last = pattern[-1] if pattern else -1
            pattern += tuple(draw.choices(dots, [abs(dot - last) ** -1.5 for dot in dots]))
        study.append(pattern)
    return study


def by_definition(problem, study, pattern):
    def triples(dots):
        marked = ("start", "start", *dots, "end")
        return [marked[nth : nth + 3] for nth in range(len(dots) + 1)]

    seen = Counter(triple for each in study for triple in triples(each))
    probability = 1.0
    for length, (*context, chosen) in enumerate(triples(pattern)):
        prefix = pattern[:length]
        legal = [dot for dot in problem.dots if not Problem(problem, min_length=0).check((*prefix, dot))]
        legal += ["end"] * (length >= problem.min_length)
        probability *= (seen[*context, chosen] + 1) / sum(seen[*context, choice] + 1 for choice in legal)
    return probability


def assert_all_in_order(model):
    guesses = list(model.guesses())
    probabilities = list(map(model.probability, guesses))
    assert sorted(guesses) == list(model.problem.patterns())
    assert all(earlier >= later for earlier, later in pairwise(probabilities))
    assert math.fsum(probabilities) == pytest.approx(1, abs=1e-12)
    return guesses, probabilities


@pytest.mark.parametrize("seed", range(24))
def test_a_small_model_follows_its_definition(seed):
    draw = random.Random(seed)
    shortest = draw.randint(0, 4)
    problem = Problem(
        draw.choice(["2x3", "1x6", "2x4", "3x3"]),
        rule=draw.choice(["gcd", "lineageos", "always-skip"]),
        min_length=shortest,
        max_length=draw.randint(shortest, 5),
        zero_based=seed % 2 == 0,
        free_points=int(seed % 5 == 0),
    )
    study = made_up_study(problem, draw.choice([0, 3, 300]), seed)
    model = Model(problem, study)
    guesses, _ = assert_all_in_order(model)
    for pattern in [guesses[0], draw.choice(guesses), guesses[-1]]:
        assert model.probability(pattern) == pytest.approx(by_definition(problem, study, pattern))


def test_the_guesses_on_a_phone_and_their_estimated_numbers():
    model = Model(PHONE, made_up_study(PHONE, 500))
    guesses, _ = assert_all_in_order(model)
    assert len(guesses) == 389112
    ranks = {guess: rank for rank, guess in enumerate(guesses, start=1)}
    chosen = [pattern for pattern in made_up_study(PHONE, 1000, seed=2) if ranks[pattern] > 100]
    for patterns in [chosen, guesses[100::389]]:
        numbers = zip(patterns, model.guess_numbers(patterns, seed=1), strict=True)
        assert sum(abs(number / ranks[pattern] - 1) < 0.1 for pattern, number in numbers) > 0.9 * len(
            patterns
        )


def test_the_first_guesses_on_a_larger_grid_leave_out_no_likelier_pattern():
    problem = Problem("4x4")
    study = made_up_study(problem, 300)
    model = Model(problem, study)
    guesses = list(islice(model.guesses(), 3000))
    negated = [-model.probability(guess) for guess in guesses]
    assert negated == sorted(negated)
    others = {*study, *made_up_study(problem, 3000, seed=3)} - set(guesses)
    assert all(
        bisect_left(negated, -model.probability(each)) >= bisect_left(negated, negated[-1]) for each in others
    )


def test_an_illegal_pattern_is_never_guessed():
    model = Model(PHONE, ["1236"] * 50)
    assert model.probability("1369") == model.probability("123") == 0
    assert model.guess_numbers(["1236", "1369"], samples=100) == [1, math.inf]
    numbers = [model.guess_numbers(["1478"], seed=seed, samples=100) for seed in (1, 1, 2)]
    assert numbers[0] == numbers[1] != numbers[2]


@pytest.mark.parametrize(
    ("cause", "problem", "patterns"),
    [
        ("king", Problem("3x3", rule="king"), []),
        ("start", Problem("3x3", start=1), []),
        ("walls", Problem(layout="ooo\no#o"), []),
        ("no patterns", "1x3", []),
        ("index 1, 1-3-6-9, is illegal", PHONE, ["1236", "1369"]),
        ("index 0.*10", PHONE, [[1, 2, 10]]),
    ],
)
def test_what_a_model_refuses(cause, problem, patterns):
    with pytest.raises(ValueError, match=cause):
        Model(problem, patterns)


@pytest.mark.parametrize("by", ["length", "start", "end", "knight-moves", "turns", "crossings", "stroke"])
def test_a_comparison_weights_each_length_as_the_study_does(by):
    problem = Problem("3x3", exclude=9, max_length=7)
    study = [pattern for pattern in made_up_study(problem, 60) if len(pattern) in (4, 6)]
    lengths = Counter(map(len, study))

    def shares(patterns):
        values = [int(problem.features(pattern)[by.replace("-", "_")]) for pattern in patterns]
        return pd.Series(values).value_counts(normalize=True)

    frame = compare(problem, pd.Series(study), by)
    expected = sum(
        shares(Problem(problem, min_length=length, max_length=length).patterns())
        .reindex(frame.index)
        .fillna(0)
        * (people / len(study))
        for length, people in lengths.items()
    )
    assert list(frame["expected"]) == pytest.approx(list(expected))
    assert list(frame["observed"]) == pytest.approx(list(shares(study).reindex(frame.index).fillna(0)))
    assert list(frame.sum()) == pytest.approx([1, 1, len(frame)])


def test_what_is_out_of_reach_is_estimated_and_marked():
    study = made_up_study(PHONE, 50)
    exact = compare(PHONE, study, "turns")
    estimated = compare(PHONE, study, "turns", time_limit=0)
    assert not estimated["exact"].any()
    assert list(estimated["expected"]) == pytest.approx(list(exact["expected"]), abs=0.01)

    # No sample is as straight as a snake through all rows.
    snake = [row * 5 + (column if row % 2 == 0 else 6 - column) for row in range(5) for column in range(1, 6)]
    mixed = compare("5x5", [snake, [1, 2, 3, 4]], "stroke")
    assert not mixed["exact"].any()
    assert mixed["expected"].sum() == pytest.approx(1)
    assert math.isnan(mixed["expected"][24])
    of_four = lockcount.count("5x5", max_length=4, by="stroke")
    assert mixed["expected"][3] == pytest.approx(of_four.table[3] / of_four.total / 2)


def test_what_a_comparison_refuses():
    for patterns, by in [([], "turns"), (["1369"], "turns"), (["1236"], "colour")]:
        with pytest.raises(ValueError):
            compare(PHONE, patterns, by)
    for patterns in ["1236", pd.DataFrame({"pattern": ["1236"]}), [math.nan]]:
        with pytest.raises(TypeError):
            compare(PHONE, patterns, "turns")


def test_guessing_entropy():
    for alpha in (0.01, 0.2, 0.5, 1):
        assert guessing_entropy([1 / 389112] * 389112, alpha) == pytest.approx(math.log2(389112))
    assert guessing_entropy(iter([1 / 8, 1 / 2, 1 / 8, 1 / 4]), 0.75) == pytest.approx(1.263, abs=5e-4)
    assert guessing_entropy([1], 1) == 0
    for probabilities, alpha in [([1], 0), ([1], 2), ([0.1], 0.2), ([3, 1], 0.5), ([math.nan], 0.5), ([], 1)]:
        with pytest.raises(ValueError):
            guessing_entropy(probabilities, alpha)
