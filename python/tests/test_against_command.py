"""Seeded random questions, asked of the package and of the command."""

import math
import random
from collections import Counter
from itertools import islice

import pytest

import lockcount
from lockcount._problem import Keywords

FEATURES = ["knight-moves", "overlaps", "turns", "crossings", "stroke"]
RULES = ["gcd", "lineageos", "never-skip", "always-skip", "king", "queen", "rook"]
SEEDS = range(150)


def joined(numbers, separator=","):
    return separator.join(map(str, numbers))


class Question:
    """The same question as keywords, and as the command's words. Half of the keywords take its text."""

    def __init__(self, seed, folder):
        self.random = draw = random.Random(seed)
        self.keywords = {}
        self.words = []
        if draw.random() < 0.25:
            path = folder / "layout.txt"
            path.write_text("ooo\no#o\nooo\n.o.\n")
            self.add("layout", path, str(path))
            size = 9
        else:
            sides = draw.choice([(3, 3), (2, 4), (3, 4), (4, 4), (2, 2, 2)])
            self.keywords["grid"] = draw.choice([sides, joined(sides, "x")])
            self.words.append(joined(sides, "x"))
            size = math.prod(sides)
        self.switch("zero_based")
        dots = range(size) if self.keywords.get("zero_based") else range(1, size + 1)
        longest = draw.randint(5, 6)
        self.add("max_length", longest, str(longest))

        self.maybe("rule", rule := draw.choice(RULES), rule)
        for name, value in [("min_length", draw.randint(0, 5)), ("max_step", 2), ("free_points", 1)]:
            self.maybe(name, value, str(value))
        for name, most in [("start", 5), ("end", 5), ("include", 2), ("exclude", 2)]:
            some = draw.sample(dots, draw.randint(1, most))
            self.maybe(name, draw.choice([list, tuple, set])(some), joined(some))
        self.maybe("prefix", some := draw.sample(dots, 2), joined(some, "-"))
        for name, length in [("draws", 2), ("avoids", 2), ("drawing", 3)]:
            paths = [draw.sample(dots, length) for _ in range(draw.randint(1, 2))]
            self.maybe(name, paths, joined(joined(path, "-") for path in paths), chance=0.1)
        some = draw.sample(dots, 4)
        self.maybe("at", {3: some}, f"3={joined(some)}")
        feature = draw.choice([*FEATURES, "length"])
        self.maybe("where", {feature.replace("-", "_"): range(1, 6)}, f"{feature}=1..5")

    def add(self, name, value, text):
        self.keywords[name] = self.random.choice([value, text])
        self.words += ["--" + name.replace("_", "-"), text]

    def maybe(self, name, value, text, chance=0.15):
        if self.random.random() < chance:
            self.add(name, value, text)

    def switch(self, name):
        if self.random.random() < 0.2:
            self.keywords[name] = True
            self.words.append("--" + name.replace("_", "-"))

    def with_table(self):
        axes = self.random.sample(["length", "start", "end", *FEATURES], self.random.randint(1, 2))
        self.maybe("by", axes, joined(axes), chance=0.7)
        self.maybe("bin", 2, "2", chance=0.1)
        self.switch("share")
        return self

    def with_resources(self, folder):
        self.switch("up_to_symmetry")
        self.switch("double_check")
        self.maybe("engine", engine := self.random.choice(["naive", "walk", "layered", "auto"]), engine)
        self.maybe("memory", 200 << 20, "200M")
        self.maybe("time_limit", 7200, "2h")
        self.keywords["threads"] = 1
        self.words += ["--threads", 1]
        if self.random.random() < 0.15:
            self.keywords["checkpoint"] = folder / "ours"
            self.words += ["--checkpoint", folder / "theirs"]
        return self


def cells(printed):
    """The cells of the command's table, by the package's keys."""

    def key(value):
        return tuple(map(key, value)) if isinstance(value, list) else int(str(value).split("..")[0])

    rows = printed.get("values", printed.get("dots", printed["counts"]))
    return {key(row.get("value", row.get("dot", row.get("length")))): row for row in rows}


def test_the_questions_use_every_keyword(tmp_path):
    questions = [Question(seed, tmp_path).with_table().with_resources(tmp_path) for seed in SEEDS]
    used = Counter(name for question in questions for name in question.keywords)
    wanted = {*Keywords.__annotations__, *lockcount.count.__kwdefaults__} - {"progress"}
    assert min(used[name] for name in wanted) >= 5


def test_counts_and_plans(command, tmp_path_factory):
    with_patterns = 0
    for seed in SEEDS:
        folder = tmp_path_factory.mktemp("question")
        question = Question(seed, folder).with_table().with_resources(folder)
        if "bin" not in question.keywords and (planned := command("plan", *question.words)):
            plan = lockcount.plan(**question.keywords)
            assert (plan.refusal is None) == (planned["refusal"] is None), question.words
            assert (plan.engine, plan.shards) == (planned["engine"], planned["shards"]), question.words
        printed = command("count", *question.words)
        if printed is None:
            with pytest.raises((ValueError, lockcount.Refused)):
                lockcount.count(**question.keywords)
            continue
        counts = lockcount.count(**question.keywords)
        problem = counts.problem
        for name in ["grid", "rule", "min_length", "max_length"]:
            assert getattr(problem, name) == printed[name], question.words
        assert counts.symmetries or problem.constraints == printed["constraints"]
        assert counts.total == int(printed["total"]), question.words
        assert counts.by_length == {row["length"]: int(row["count"]) for row in printed["counts"]}
        assert counts.table == {key: int(row["count"]) for key, row in cells(printed).items()}, question.words
        assert counts.mean == pytest.approx(printed.get("mean"))
        assert counts.share == pytest.approx(printed.get("share"))
        assert counts.whole == (int(printed["whole"]) if "whole" in printed else None)
        assert counts.symmetries == printed.get("symmetries")
        with_patterns += counts.total > 0
    assert with_patterns > len(SEEDS) / 2


def assert_same_interval(ours, theirs):
    if ours is None:
        assert theirs["status"] != "estimate"
        return
    assert ours.reliable == theirs["reliable"]
    numbers = [float(theirs[name] or math.inf) for name in ["estimate", "low", "high"]]
    assert [ours.estimate, ours.low, ours.high] == pytest.approx(numbers, rel=2e-5)


def test_estimates(command, tmp_path):
    reached = 0
    for seed in SEEDS[:60]:
        question = Question(seed, tmp_path).with_table()
        printed = command("estimate", *question.words, "--seed", seed, "--samples", 500)
        if printed is None:
            with pytest.raises(ValueError):
                lockcount.estimate(**question.keywords, seed=seed, samples=500)
            continue
        estimate = lockcount.estimate(**question.keywords, seed=seed, samples=500)
        assert_same_interval(estimate.total, printed["total"])
        theirs = {key: row for key, row in cells(printed).items() if row.get("status") == "estimate"}
        assert estimate.table.keys() == theirs.keys(), question.words
        for key, row in theirs.items():
            assert_same_interval(estimate.table[key], row)
        if estimate.total:
            assert estimate.share == pytest.approx(printed.get("share"))
            assert estimate.mean == pytest.approx(printed.get("mean"))
            reached += 1
    assert reached > 30


def test_lists_samples_and_checks(command, tmp_path):
    listed = 0
    for seed in SEEDS[:60]:
        question = Question(seed, tmp_path)
        printed = command("list", *question.words, "-n", 300, as_json=False)
        if not printed:
            continue
        problem = lockcount.Problem(**question.keywords)
        assert [joined(pattern, "-") for pattern in islice(problem.patterns(), 300)] == printed.splitlines()
        printed = command("sample", *question.words, "-n", 5, "--seed", seed, as_json=False)
        sample = problem.sample(5, seed=seed)
        assert [joined(pattern, "-") for pattern in sample] == printed.splitlines()

        patterns = [*filter(None, sample), *(question.random.choices(problem.dots, k=4) for _ in range(5))]
        with_features = [] if "free_points" in question.keywords else ["--features"]
        verdicts = command(
            "check", *question.words, *with_features, *(joined(each, "-") for each in patterns)
        )
        for pattern, verdict in zip(patterns, verdicts["patterns"], strict=True):
            assert problem.check(pattern) == (verdict["reason"] and verdict["reason"].split(" (--")[0])
            assert not with_features or problem.features(pattern).items() <= verdict.items()
        listed += 1
    assert listed > 30


def test_the_command_finishes_a_checkpoint_of_the_package(command, tmp_path):
    counts = lockcount.count("6x6", max_length=9, checkpoint=tmp_path)
    min(tmp_path.glob("shards/*.json")).unlink()
    assert len(command("job", "status", tmp_path)["missing"]) == 1
    assert int(command("6x6", "--max-length", 9, "--checkpoint", tmp_path)["total"]) == counts.total


def test_the_versions_are_one(command):
    assert command("--version", as_json=False).split() == ["lockcount", lockcount.__version__]
