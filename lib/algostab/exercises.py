"""Learn whether an answer to an exercise is right, without seeing the right one."""

import html
import math
from collections.abc import Callable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from algostab._rounding import is_one_digit, is_rounded
from algostab._showing import notice, show
from algostab.checks import CheckFailed

__all__ = ["Question"]

_CLOSE = 1e-3


class Question:
    """The key to an exercise, with one keyword for each of its parts.

    A key is a number, a word, a truth value, or a list of those. An ``int`` must be met exactly.
    Any other number may be rounded or cut off to two or more digits, or be within 0.1%.

    Where many answers are right, as for a sample, the key is a function. It runs the experiment on
    the answer, and returns True, or a sentence that says what went wrong.

    >>> question = Question(beta=2 / 3, m=74)
    >>> question.check(beta=0.67, m=75)
    ✓ beta: right.
    ✗ m: not yet.
    """

    def __init__(self, **keys: Any) -> None:
        self._keys = keys

    def __repr__(self) -> str:
        return f"A question with the parts {', '.join(self._keys)}"

    def check(self, *unnamed: Any, **answers: Any) -> None:
        """Say of each named answer whether it is right. ``...`` stands for no answer yet."""
        if unnamed:
            blanks = ", ".join(f"{part}=..." for part in self._keys)
            raise TypeError(f"put each answer after its name, as in check({blanks})")
        faults = self._faults(answers)
        if not faults:
            print("Put your answer in place of each ... and run this cell again.")
        for part, fault in faults.items():
            line = f"✗ {part}: {fault}" if fault else f"✓ {part}: right."
            show(line, notice(html.escape(line), "answer", alarm=bool(fault)))

    def confirm(self, **answers: Any) -> None:
        """Raise `CheckFailed` unless every part is answered rightly. Solutions call this."""
        faults = dict.fromkeys(self._keys, "no answer.") | self._faults(answers)
        if wrong := [f"{part}: {fault}" for part, fault in faults.items() if fault]:
            raise CheckFailed(f"the solution does not match its key. {' '.join(wrong)}")

    def _faults(self, answers: dict[str, Any]) -> dict[str, str | None]:
        for part in answers.keys() - self._keys.keys():
            raise TypeError(f"there is no part {part!r}; the parts are {', '.join(self._keys)}")
        given = {part: answer for part, answer in answers.items() if not _blank(answer)}
        return {part: _fault(self._keys[part], answer) for part, answer in given.items()}


def _blank(answer: Any) -> bool:
    listed = isinstance(answer, list | tuple) and len(answer) > 0
    return answer is ... or (listed and all(map(_blank, answer)))


def _fault(key: Any, answer: Any) -> str | None:
    """What is wrong with an answer, or None."""
    if callable(key):
        return _judged(key, answer)
    if np.ndim(key):
        if np.array(answer, object).shape != np.shape(key):
            return f"give a list of {len(key)}."
        return next(filter(None, map(_fault, key, answer)), None)
    if isinstance(key, str):
        right = str(answer).strip().casefold() == key.casefold()
    elif isinstance(key, bool | np.bool_):
        if not isinstance(answer, bool | np.bool_):
            return "give True or False."
        right = key == answer
    else:
        return _number_fault(key, answer)
    return None if right else "not yet."


def _judged(judge: Callable[[Any], Any], answer: Any) -> str | None:
    try:
        verdict = judge(answer)
    except (ValueError, TypeError, IndexError) as error:
        return f"the experiment cannot run on this answer ({error})."
    return verdict if isinstance(verdict, str) else None if verdict else "not yet."


def _number_fault(key: Any, answer: Any) -> str | None:
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.item()
    if not isinstance(answer, Real | Decimal):
        return "give one number, such as 0.25 or 1 / 4, with no quotes."
    given = float(answer)
    if isinstance(key, Integral):
        return None if math.isclose(given, key, rel_tol=1e-12, abs_tol=1e-9) else "not yet."
    if math.isclose(given, key, rel_tol=_CLOSE, abs_tol=0 if key else 1e-9):
        return None
    if not math.isfinite(given):
        return "not yet."
    if is_rounded(given, key):
        return None
    return "close; give one more digit." if is_one_digit(given, key) else "not yet."
