"""Solve a program, and read a proof and a worst instance from its solution."""

import math
import warnings
from dataclasses import dataclass
from fractions import Fraction

import cvxpy as cp
import numpy as np
from scipy import sparse

from algostab._explained import BadSetting
from algostab._typing import Floats
from algostab.programs._inequalities import Form, Program, Vector, inner
from algostab.programs._proof import candidates, proved_square

_ACCURACY = 1e-4


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The worst case that a program found, and the proof that nothing is worse.

    Attributes
    ----------
    distance : float
        The largest distance between the two fits, as the solver found it. It is infinite if the
        solver reports that the hypotheses allow any distance. There is then no proof and no
        instance.
    proved : float
        A bound on that distance, verified in rational arithmetic and rounded up.
    error : float
        One ten-thousandth of `distance`. A solution that is farther than this from `proved` is
        refused.
    proved_square : Fraction or None
        The bound on the squared distance, exactly.
    multipliers : dict of Fractions
        The weight of each inequality in the proof, by its name.
    vectors : dict of arrays
        The points and gradients of a worst instance, by their names in the chapter.
    """

    distance: float
    proved: float
    error: float
    proved_square: Fraction | None
    multipliers: dict[str, Fraction]
    vectors: dict[str, Floats]

    def __repr__(self) -> str:
        return f"<Solution: distance {self.distance:.6g}, proved at most {self.proved:.6g}>"


def solve(program: Program) -> Solution:
    gram, duals, square = _optimum(program)
    if math.isinf(square):
        return Solution(math.inf, math.inf, 0.0, None, {}, {})
    for multipliers in candidates(program, duals, square):
        bound = proved_square(program, multipliers)
        if bound is not None and abs(math.sqrt(bound / square) - 1) <= _ACCURACY:
            break
    else:
        raise _imprecise()

    rho, unit = program.rho, program.unit
    distance, bound = math.sqrt(square) * unit, bound * unit**2
    sizes, axes = np.linalg.eigh(gram)
    coordinates = (axes * np.sqrt(sizes.clip(0)))[:, ::-1]

    def placed(vectors: dict[str, Vector], length: Fraction) -> dict[str, Floats]:
        return {name: (v * length).astype(float) @ coordinates for name, v in vectors.items()}

    return Solution(
        distance,
        _root_rounded_up(bound),
        _ACCURACY * distance,
        bound,
        # A Lipschitz bound has the size ρ², and a statement of convexity ρ times the unit.
        {
            n: y * (unit / rho) ** (1 + program.inequalities[n].limit)
            for n, y in multipliers.items()
        },
        placed(program.points, unit) | placed(program.gradients, rho),
    )


def _optimum(program: Program) -> tuple[Floats, dict[str, float], float]:
    """The Gram matrix, the dual variables and the squared move, in floating point."""
    n, rows = len(program.move), list(program.inequalities.values())
    gram, values = cp.Variable((n, n), PSD=True), cp.Variable(1 + max(r.plus for r in rows))

    def flat(form: Form, size: Fraction) -> Floats:
        matrix = np.zeros((n, n))
        for entry, coefficient in form.items():
            matrix[entry] = coefficient / size
        return matrix.ravel()

    entries, each = cp.vec(gram, order="C"), np.eye(values.size)
    forms = sparse.csr_array([flat(r.form, r.size) for r in rows])
    rises = sparse.csr_array(
        [(each[r.plus] - each[r.minus]) * float(r.rise / r.size) for r in rows]
    )
    hypotheses = forms @ entries + rises @ values <= [float(r.limit / r.size) for r in rows]
    move = flat(inner((program.move, program.move)), Fraction(1))
    problem = cp.Problem(cp.Maximize(move @ entries), [hypotheses])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the proof will tell
        try:
            # Clarabel's pool of threads would leave any forked process waiting for ever.
            problem.solve(cp.CLARABEL, max_threads=1)
        except cp.SolverError:
            raise _imprecise() from None
    if problem.status == cp.UNBOUNDED:
        return np.empty(0), {}, math.inf
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise _imprecise()
    duals = dict(zip(program.inequalities, map(float, hypotheses.dual_value), strict=True))
    return np.asarray(gram.value), duals, float(problem.value)


def _imprecise() -> BadSetting:
    return BadSetting(
        "the solver could not find this worst case to four digits; try less extreme settings"
    )


def _root_rounded_up(square: Fraction) -> float:
    root = math.sqrt(square)
    while Fraction(root) ** 2 < square:
        root = math.nextafter(root, math.inf)
    return root
