"""A question accepts what a fair marker would, and never gives its key away."""

from fractions import Fraction

import numpy as np
import pytest

from algostab.checks import CheckFailed
from algostab.exercises import Question


def reply(capsys, key, answer):
    Question(part=key).check(part=answer)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (2 / 3, [0.67, 0.66, 0.667, 0.6666, Fraction(2, 3), np.array([0.67])], [0.68, 0.665, 1]),
        (0.125, [0.12, 0.13, 1 / 8], [0.1, 0.14, 0.25, -0.125]),
        (5432.6, [5400, 5430, 5433], [5500, 5000]),
        (1.234e-9, [1.2e-9], [0, 1.2e-8]),
        (0.0, [0, 1e-12], [0.001]),
        (0.5, [0.5], [float("nan"), float("inf"), None, 0.51]),
        (74, [74, 74.0, np.int64(74)], [73, 75, 74.05]),
        (np.int64(5433), [5433], [5400, 5432]),
        (True, [True, np.True_], [False, "yes"]),
        ("ramp", ["ramp", " Ramp "], ["hinge"]),
        ([1 / 3, 2], [[0.33, 2], (1 / 3, 2.0), np.array([0.333, 2])], [[2, 0.33], [0.33], 2]),
    ],
)
def test_sensible_rounding_is_right_and_a_slip_is_not(capsys, key, right, wrong):
    for answer in right:
        assert reply(capsys, key, answer) == "✓ part: right.\n", answer
    for answer in wrong:
        assert reply(capsys, key, answer).startswith("✗ part: "), answer


@pytest.mark.parametrize(
    ("key", "answer", "hint"),
    [
        (2 / 3, 0.7, "one more digit"),
        (0.5, "0.5", "no quotes"),
        ([1, 2], [1, 2, 3], "a list of 2"),
        ([1, 2], [1, [2, 3]], "give one number"),
        (True, 1, "True or False"),
        (0.5, ..., "Put your answer"),
        ([1, 2], [..., ...], "Put your answer"),
    ],
)
def test_an_answer_of_the_wrong_form_gets_a_hint(capsys, key, answer, hint):
    assert hint in reply(capsys, key, answer)


def test_a_sample_is_judged_by_running_it(capsys):
    def balanced(labels):
        return np.array(labels, float).sum() == 0 or "the labels do not cancel."

    assert reply(capsys, balanced, [1, -1]).startswith("✓")
    assert "do not cancel" in reply(capsys, balanced, [1, 1])
    assert "cannot run" in reply(capsys, balanced, ["heads"])


def test_the_key_is_never_shown(capsys):
    question = Question(beta=0.4321)
    question.check(beta=0.9)
    with pytest.raises(TypeError, match="the parts are beta") as caught:
        question.check(bta=0.9)
    assert "43" not in capsys.readouterr().out + repr(question) + str(caught.value)


def test_an_answer_without_its_name_is_told_the_names():
    with pytest.raises(TypeError, match=r"check\(beta=\.\.\., m=\.\.\.\)"):
        Question(beta=0.5, m=74).check(0.5)


def test_a_solution_must_answer_every_part_rightly():
    question = Question(beta=0.5, m=74)
    question.confirm(beta=0.5, m=74)
    for answers in ({"beta": 0.5}, {"beta": 0.5, "m": 75}, {"beta": 0.5, "m": ...}):
        with pytest.raises(CheckFailed, match="m: "):
            question.confirm(**answers)
