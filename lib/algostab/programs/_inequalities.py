"""Hypotheses as inequalities between inner products, with exact coefficients.

Gradients are measured in units of ρ, and points in a unit that each program chooses.
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algostab._explained import BadSetting
from algostab._validation import positive, scalar

# The coefficients, as Fractions, of a combination of the unknown vectors.
Vector: TypeAlias = NDArray[Any]
# The coefficient of each entry of their Gram matrix. It is symmetric, and omits zeros.
Form: TypeAlias = dict[tuple[int, int], Fraction]


def exact(name: str, value: Any) -> Fraction:
    """A positive setting, as it was typed. The range keeps every result within floating point."""
    number = scalar(name, value, positive)
    if not 1e-30 <= number <= 1e30:
        raise BadSetting(f"{name} must be from 1e-30 to 1e30 for this program, got {number:g}")
    return value if isinstance(value, Fraction) else Fraction(repr(number))


def refuse_above(most: int, name: str, size: int) -> None:
    if size > most:
        raise BadSetting(f"{name} must be at most {most:,} for this program, got {size:,}")


def unknowns(count: int) -> Vector:
    return np.eye(count, dtype=int).astype(object) * Fraction(1)


def inner(*pairs: tuple[Vector, Vector]) -> Form:
    """The sum of the inner products of these pairs."""
    form: Form = defaultdict(Fraction)
    for u, v in pairs:
        for i in np.flatnonzero(u).tolist():
            for j in np.flatnonzero(v).tolist():
                half = u[i] * v[j] / 2
                form[i, j] += half
                form[j, i] += half
    return {entry: value for entry, value in form.items() if value}


@dataclass(frozen=True)
class Inequality:
    """form + rise × (f[plus] - f[minus]) ≤ limit, where f lists the unknown values of the losses.

    Only a Lipschitz bound has a limit. The unit `rise` is the same in all that have values.
    """

    form: Form
    limit: int = 0
    rise: Fraction = Fraction(0)
    plus: int = 0
    minus: int = 0

    @property
    def size(self) -> Fraction:
        """What to divide by, so that the solver sees no coefficient above 1."""
        return max([self.rise, *map(abs, self.form.values())])


def lipschitz(gradient: Vector) -> Inequality:
    return Inequality(inner((gradient, gradient)), limit=1)


@dataclass(frozen=True)
class Program:
    """Maximize the length of `move`."""

    move: Vector
    inequalities: dict[str, Inequality]
    points: dict[str, Vector]
    gradients: dict[str, Vector]
    rho: Fraction
    unit: Fraction  # of the points
