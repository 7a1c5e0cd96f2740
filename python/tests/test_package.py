"""What a Python user expects."""

import itertools
import json
import math
import pickle
import signal
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal

import numpy as np
import pytest

import lockcount
from lockcount import Problem, count

PHONE = Problem("3x3")


def python(script):
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_published_counts():
    assert count("3x3").total == 389112
    assert count("4x4", min_length=2).total == 4350069824940  # Project Euler 879
    assert count("4x4", rule="king", min_length="all").total == 343184  # OEIS A158651


def test_a_list_has_each_pattern_once():
    patterns = list(PHONE.patterns())
    assert len(set(patterns)) == 389112
    assert patterns == sorted(patterns)


def test_counts_stay_integers_in_frames():
    for counts in [count("3x3"), count("5x5", by="start"), count("2x1000"), count("3x3", start=[])]:
        frame = counts.to_pandas()
        assert all(type(cell) is int for cell in frame["count"])
        assert frame["count"].sum() == counts.total
    frame = count("3x3", by="knight-moves,length").to_pandas()
    assert list(frame.columns) == ["knight_moves", "length", "count"]
    assert count("1x2", by="turns").to_pandas().empty


def test_an_estimate_may_be_too_large_for_a_float():
    estimate = lockcount.estimate("14x14", samples=64)
    total = estimate.total
    assert isinstance(total.estimate, Decimal)
    assert total.low <= total.estimate < total.high
    assert float(total.estimate.ln()) / math.log(2) == pytest.approx(total.bits)
    assert estimate.to_pandas()["estimate"].iloc[-1] > 10**308
    assert lockcount.estimate("3x3", exclude=range(1, 8), samples=10).total is None


@pytest.mark.parametrize(
    "result",
    [
        lambda: count("2x1000"),
        lambda: count("30x30", max_length=4, start=range(1, 900, 2), by="start"),
        lambda: lockcount.estimate("20x20", samples=8),
        lambda: lockcount.estimate("3x3", samples=1000).total,
        lambda: lockcount.plan("64x64"),
        lambda: Problem(layout=[(0, 0), (1, 5), (2, 2)], min_length=1),
    ],
)
def test_a_result_has_a_short_repr_and_can_be_pickled(result):
    result = result()
    assert len(repr(result)) < 160
    assert pickle.loads(pickle.dumps(result)) == result


def test_values_may_be_numpys_or_iterators():
    wanted = Problem("3x3", start="1,2", prefix="1-5", max_length=6, draws="5-6", at="4=1..9")
    given = Problem(
        np.array([3, 3]),
        start=iter([1, 2]),
        prefix=np.array([1, 5]),
        max_length=np.int8(6),
        draws=[5, 6],
        at={np.int64(4): range(1, 10)},
    )
    assert given == wanted
    assert len({given, wanted, Problem(given)}) == 1
    assert Problem(given, start=None, prefix=None, max_length=None, draws=None, at=None) == PHONE
    assert Problem("3x3", include=[], exclude=[], prefix=[], draws=[], avoids=[], where=[], at={}) == PHONE
    assert PHONE.parse(np.int64(1369)) == PHONE.parse("[1, 3, 6, 9]") == (1, 3, 6, 9)
    assert count(PHONE, time_limit=timedelta(hours=1)) == count(PHONE, time_limit=None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_layout_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "ring.txt"
    path.write_bytes("A ring\r\n\r\nooo\r\no.o\r\nooo\r\n".encode(encoding))
    ring = [point for point in itertools.product(range(3), repeat=2) if point != (1, 1)]
    assert count(layout=path).by_length == count(layout=ring).by_length


@pytest.mark.parametrize(
    ("error", "cause", "keywords"),
    [
        (ValueError, "3y3", {"grid": "3y3"}),
        (ValueError, "4096", {"grid": (10**9, 10**9)}),
        (TypeError, "grid", {"grid": 3}),
        (TypeError, "either", {"grid": None}),
        (TypeError, "either", {"layout": "o\no"}),
        (FileNotFoundError, "absent", {"grid": None, "layout": "absent.txt"}),
        (ValueError, "coordinate", {"grid": None, "layout": [(0, 0), (1,)]}),
        (ValueError, "coordinate", {"grid": None, "layout": [(0, 2**63 - 1)]}),
        (ValueError, "dot", {"grid": None, "layout": []}),
        (TypeError, "maxlength", {"maxlength": 5}),
        (ValueError, "rule", {"rule": "pawn"}),
        (ValueError, "min_length", {"min_length": -1}),
        (ValueError, "max_length", {"max_length": 10**5000}),
        (TypeError, "max_length", {"max_length": 5.5}),
        (TypeError, "max_length", {"max_length": True}),
        (ValueError, "minimum", {"max_length": 3}),
        (ValueError, "start.*10", {"start": [10]}),
        (ValueError, "start", {"start": [0]}),
        (ValueError, "start", {"start": range(1, 10**18)}),
        (ValueError, "limit", {"start": itertools.repeat(1)}),
        (TypeError, "order", {"prefix": {1, 2}}),
        (TypeError, "order", {"draws": {1, 2}}),
        (TypeError, "prefix", {"prefix": 123, "zero_based": True}),
        (ValueError, "illegal", {"prefix": [1, 3]}),
        (ValueError, "where", {"where": "colour=2"}),
        (TypeError, "where", {"where": [3]}),
        (ValueError, "colour", {"by": "colour"}),
        (ValueError, "axis", {"by": ["start", "end", "turns"]}),
        (ValueError, "bin", {"bin": 2}),
        (TypeError, "share", {"share": "no"}),
        (ValueError, "engine", {"engine": "steam"}),
        (ValueError, "threads", {"threads": 0}),
        (ValueError, "memory", {"memory": "8"}),
        (ValueError, "time_limit", {"time_limit": "soon"}),
        (ValueError, "time_limit", {"time_limit": math.nan}),
        (TypeError, "checkpoint", {"checkpoint": True}),
        (ValueError, "4096", {"free_points": 2**64 - 1}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(error, cause, keywords):
    with pytest.raises(error, match=cause):
        count(**{"grid": "3x3"} | keywords)


@pytest.mark.parametrize("method", [PHONE.check, PHONE.features, PHONE.next_dots, PHONE.parse])
def test_a_bad_pattern(method):
    for pattern in [[0, 1], (1, 10), (-1,), (2**70,), "one"]:
        with pytest.raises(ValueError):
            method(pattern)
    for pattern in [None, math.nan, [1.0], b"\1\2", {1, 2}, (True,)]:
        with pytest.raises(TypeError):
            method(pattern)


def test_a_refusal_has_its_cost():
    with pytest.raises(lockcount.Refused, match=r"memory.*max_length=\d+ would fit") as caught:
        count("9x9", memory="1M")
    refusal = pickle.loads(pickle.dumps(caught.value))
    plan = lockcount.plan("9x9", memory="1M")
    assert (refusal.seconds, int(refusal.memory_bytes)) == (plan.seconds, plan.memory_bytes)
    assert plan.refusal in str(refusal)
    with pytest.raises(lockcount.Refused, match="samples"):
        lockcount.estimate("9x9", samples=10**18)
    with pytest.raises(lockcount.Refused):
        Problem("1x2").sample()


def test_a_checkpoint_is_for_one_question_and_keeps_other_files(tmp_path):
    count("4x4", checkpoint=tmp_path / "job")
    with pytest.raises(lockcount.Refused, match="another question"):
        count("4x5", checkpoint=tmp_path / "job")
    for name in ["job.json", "shards/0.json"]:
        own = tmp_path / name.replace("/", "-") / name
        own.parent.mkdir(parents=True)
        own.write_text(json.dumps({"mine": 1}))
        with pytest.raises((lockcount.Refused, ValueError)):
            count("4x4", checkpoint=tmp_path / name.replace("/", "-"))
        assert json.loads(own.read_text()) == {"mine": 1}


# Each would take hours. The thread can print only if the call has released the GIL.
LONG_CALLS = [
    'lockcount.count("6x6", engine="walk", time_limit=None, threads=1, max_length=12, progress=False)',
    'lockcount.estimate("20x20", time_limit="3h", threads=1, progress=False)',
    'lockcount.Problem("7x7", min_length=48).sample(10**7, progress=False)',
]


@pytest.mark.parametrize("call", LONG_CALLS)
def test_a_long_call_lets_threads_run_and_ends_at_ctrl_c(call):
    script = f"""
import lockcount, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(1, print, ["running"], {{"flush": True}}).start()
    {call}
except KeyboardInterrupt:
    print(lockcount.count("3x3").total)
"""
    with python(script) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120) == ("389112\n", "")
        finally:
            process.kill()


def test_a_long_call_shows_a_bar():
    with python(f"import lockcount; {LONG_CALLS[0].replace('False', 'True')}") as process:
        try:
            assert process.stderr.read(10).strip() == "counting:"
        finally:
            process.kill()


def test_it_needs_neither_pandas_nor_tqdm():
    script = """
import sys
sys.modules.update(pandas=None, tqdm=None)
import lockcount
lockcount._progress._DELAY_SECONDS = 0
print(len(lockcount.Problem("3x3").sample(3)))
lockcount.count("3x3").to_pandas()
"""
    stdout, stderr = python(script).communicate()
    assert stdout == "3\n"
    assert "pip install pandas" in stderr
