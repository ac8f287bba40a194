"""Turn a solver's multipliers into a proof, in exact rational arithmetic.

Add up the inequalities with nonnegative multipliers, and subtract the squared move. If the values
of the losses cancel and a sum of squares is left, then the squared move is at most the same sum of
the limits. Nothing here trusts the solver, which only suggests the multipliers.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from algostab.programs._inequalities import Program, Vector, inner

Multipliers = dict[str, Fraction]


def is_sum_of_squares(matrix: Vector) -> bool:
    """Whether a symmetric matrix of Fractions is positive semidefinite, by completing squares."""
    while len(matrix):
        pivot, row, matrix = matrix[0, 0], matrix[0, 1:], matrix[1:, 1:]
        if pivot < 0 or (pivot == 0 and row.any()):
            return False
        if pivot:
            matrix = matrix - np.outer(row, row / pivot)
    return True


def proved_square(program: Program, multipliers: Multipliers) -> Fraction | None:
    """The bound on the squared move that these multipliers prove, if they prove one."""
    if min(multipliers.values()) < 0 or any(_uncanceled(program, multipliers).values()):
        return None
    left = np.full((len(program.move),) * 2, Fraction(0))
    for entry, coefficient in inner((program.move, program.move)).items():
        left[entry] -= coefficient
    for name, weight in multipliers.items():
        for entry, coefficient in program.inequalities[name].form.items():
            left[entry] += weight * coefficient
    limits = (weight * program.inequalities[name].limit for name, weight in multipliers.items())
    return sum(limits, Fraction(0)) if is_sum_of_squares(left) else None


def candidates(program: Program, duals: dict[str, float], square: float) -> Iterator[Multipliers]:
    """Exact multipliers near the solver's, for inequalities that it saw divided by their sizes.

    Simple fractions come first, since they may give the very optimum. Failing that, a little more
    weight on the Lipschitz bounds outweighs the solver's error, and costs the bound as little.
    """
    rows = program.inequalities
    yield {
        name: Fraction(max(y, 0)).limit_denominator(12) / rows[name].size
        for name, y in duals.items()
    }
    grid = 10**14
    near = {n: Fraction(round(max(y, 0) / rows[n].size * grid), grid) for n, y in duals.items()}
    near = _canceled(program, near)
    for digits in range(10, 4, -1):
        more = Fraction(round(square * 10 ** (14 - digits)), grid)
        yield {name: weight + more * rows[name].limit for name, weight in near.items()}


def _uncanceled(program: Program, multipliers: Multipliers) -> Counter[int]:
    """The coefficient of each value of a loss, in the weighted sum, in their common unit."""
    total: Any = Counter()
    for name, weight in multipliers.items():
        total[program.inequalities[name].plus] += weight
        total[program.inequalities[name].minus] -= weight
    return total


def _canceled(program: Program, multipliers: Multipliers) -> Multipliers:
    """Pass what is left of each value on to the first value that it is compared with."""
    names = {(row.plus, row.minus): name for name, row in program.inequalities.items()}
    mended = dict(multipliers)
    for value, left in _uncanceled(program, multipliers).items():
        first = min(other for one, other in names if one == value)
        if first < value:
            mended[names[(first, value) if left > 0 else (value, first)]] += abs(left)
    return mended
