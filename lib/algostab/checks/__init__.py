"""Compare a measured value with a stated one. A check shows one line, or raises `CheckFailed`.

Every check takes a description `what`, then the measured and the stated value. These may be
numbers, arrays (compared entry by entry) or `Estimate` objects. The keywords are:

says
    The verdict, as a sentence. ``{measured}`` and ``{stated}`` in it become the two values, with
    three digits. If it has only the first, the comparison is added. In a notebook, a click on the
    verdict shows the full figures.
result
    The label of the numbered result under test, for the index of checks. Without it the check
    is about one instance, and claims nothing in general.
solver_error
    A bound on the error of inexact fits. It may be at most 1% of what is checked.
stderr
    The standard error of a simulated value, if it is not an `Estimate`. The allowance is about
    four standard errors (more for many entries), so that a true statement fails by chance once
    in 10,000 runs. It may be at most half of what is checked.

Beyond these, a check allows for rounding in the twelfth digit and for nothing else. Each entry
is judged by its own size. In `equal` and `chain`, a small entry may have a larger error than
these shares, but cannot use more of it to pass.

A stated 0 has no size, so sampling error is weighed against 1. In `equal` and `chain`, solver
error and rounding at a 0 are weighed against 1 or the largest entry, whichever is less. Two
values below both their solver error and that rounding count as 0.

The line that a check shows is true as printed. Where it passed only thanks to its allowance,
the sign is "≈".

>>> at_most("largest change", 0.15, 0.2)
✓ largest change: 0.15 ≤ 0.2
>>> attains("a flip", 4 / 21, 4 / 21, says="One flip moves the score by {measured}")
✓ Checked. One flip moves the score by 0.19, exactly the bound.
"""

from algostab.checks._compare import (
    assume,
    at_least,
    at_most,
    attains,
    chain,
    equal,
    proved,
    violates,
)
from algostab.checks._report import RECORD_KEY, CheckFailed, Record
from algostab.checks._verdict import brief, readable
from algostab.checks._wording import percent

__all__ = [
    "CheckFailed",
    "assume",
    "at_least",
    "at_most",
    "attains",
    "chain",
    "equal",
    "proved",
    "violates",
]
