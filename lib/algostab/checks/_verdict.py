"""A check's outcome as a plain sentence, with three digits."""

import re
from decimal import Decimal

from algostab.checks._wording import percent, sign_between, told_apart

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def readable(written: str) -> str:
    """A number as Python writes it, as a book would print it."""
    value = Decimal(written)
    if not value.is_finite():
        return written.replace("inf", "∞").replace("-", "−")
    if value and not -5 <= value.adjusted() <= 8:
        digits, power = f"{value.normalize():e}".split("e")
        times = "" if digits == "1" else f"{digits} × "
        return f"{times}10{str(int(power)).translate(_RAISED)}".replace("-", "−")
    return f"{value.normalize():,f}".replace("-", "−")


def brief(value: float) -> str:
    """Three digits, or all the digits of a whole number."""
    whole = abs(value) < 1e9 and value == round(value)
    return f"{value + 0:.{9 if whole else 3}g}"


def sentence(
    kind: str, what: str, says: str | None, measured: float, stated: float, noise: float, cases: int
) -> str:
    """`says` with its blanks filled. If it leaves the comparison unsaid, that is added."""
    left, right = brief(measured), brief(stated)
    if kind == "violates" and not Decimal(left) > Decimal(right):
        left, right = told_apart(measured, stated, digits=3)
    relation = {"violates": ">", "at_least": "≥", "equal": "="}.get(kind, "≤")
    within_error = sign_between(left, relation, right) == "≈"
    shown = readable(left) + (f" ± {readable(f'{noise:.2g}')}" if noise else "")
    bound = readable(right)

    if says is None:
        says = f"{what}: {{measured}}"
    text = says.rstrip(".")
    if "{measured}" in text and "{stated}" not in text:
        text += ", " + _comparison(kind, bound, measured / (stated or 1), within_error)
    elif "{measured}" in text and within_error:
        text += " (the difference is within the error)"
    if cases > 1 and "{measured}" in text:
        agree = "both cases agree" if cases == 2 else f"all {cases:,} cases agree"
        text += f" ({agree})" if kind == "equal" else f" (the closest of {cases:,} cases)"
    blanks = {"{measured}": shown, "{stated}": bound}
    return re.sub("{measured}|{stated}", lambda blank: blanks[blank[0]], text) + "."


def _comparison(kind: str, bound: str, ratio: float, within_error: bool) -> str:
    if within_error:
        return f"which agrees with {bound} to within the error"
    if kind in ("attains", "proved"):
        share = percent(ratio)
        return "exactly the bound" if share == "100%" else f"{share} of the bound, {bound}"
    return {
        "at_most": f"within the bound of {bound}",
        "at_least": f"and it had to be at least {bound}",
        "chain": f"and the last line is {bound}",
        "equal": "as predicted",
        "violates": f"above the bound of {bound}",
    }[kind]
