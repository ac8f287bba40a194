"""The farthest that one example can part two runs of gradient descent."""

from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from algostab._validation import count, flag
from algostab.programs._inequalities import (
    Inequality,
    Program,
    Vector,
    exact,
    inner,
    lipschitz,
    refuse_above,
    unknowns,
)
from algostab.programs._solution import Solution, solve

_MOST_STEPS = 8
_MOST_EXAMPLES = 100


class _Visit(NamedTuple):
    """A run asks one loss for a gradient."""

    loss: str
    time: int
    point: Vector
    gradient: Vector
    turn: Vector  # the gradient less that loss's first


def descent(
    rho: float,
    step: float,
    n_steps: int,
    m: int,
    *,
    smoothness: float | None = None,
    across_steps: bool = True,
) -> Solution:
    """The farthest apart that gradient descent can end on two samples that differ in one example.

    Both runs start at 0, and each step uses the mean gradient of all m losses, with no penalty.
    The losses are convex and ρ-Lipschitz. After t steps the runs are at ``w[t]`` and ``w2[t]``.
    There the mean of the shared losses has the gradients ``a[t]`` and ``a2[t]``, the old example's
    loss has ``g[t]``, and the new one's has ``g2[t]``. At the start, both runs take the same
    gradient of the shared losses. Later they may take any subgradients.

    See :prf:ref:`prop-full-descent`.

    Parameters
    ----------
    rho : float
        The Lipschitz constant in the weights.
    step : float
        The size η of every step.
    n_steps : int
        From 1 to 8. The work grows about like its fifth power.
    m : int
        The size of the sample, from 2 to 100. Beyond that, the solver loses its digits.
    smoothness : float or None
        The Lipschitz constant H of every loss's gradient, or None if the losses may have kinks.
    across_steps : bool
        If false, convexity is used only between the two runs at the same step, as in the proofs by
        hand. The result is then only an upper bound, and its vectors need not fit any loss.

    Examples
    --------
    >>> round(descent(rho=1, step=1, n_steps=4, m=10, smoothness=1).distance, 3)
    0.8
    >>> round(descent(rho=1, step=1, n_steps=4, m=10).distance, 3)
    3.007
    """
    pull, eta = exact("rho", rho), exact("step", step)
    n_steps, m = count("n_steps", n_steps), count("m", m, least=2)
    refuse_above(_MOST_STEPS, "the number of steps", n_steps)
    refuse_above(_MOST_EXAMPLES, "m", m)
    # The points are in units of ρη, in which the step is 1 and the smoothness is ηH.
    bend = Fraction(0) if smoothness is None else 1 / (2 * eta * exact("smoothness", smoothness))
    across_steps = flag("across_steps", across_steps)

    turning = 1 / max(2 * bend, Fraction(1))
    points, visits = _runs(n_steps, m, turning)
    inequalities = {f"{name} short": lipschitz(visit.gradient) for name, visit in visits.items()}
    for (i, (name, here)), (j, (other, there)) in permutations(enumerate(visits.items()), 2):
        if here.loss == there.loss and (across_steps or here.time == there.time):
            # The loss less its first tangent is as convex and as smooth, and loses fewer digits.
            change = there.turn - here.turn
            form = inner((here.turn, there.point - here.point), (bend * change, change))
            inequalities[f"convex from {name} to {other}"] = Inequality(form, 0, turning, i, j)
    move = points[f"w2[{n_steps}]"] - points[f"w[{n_steps}]"]
    gradients = {name: visit.gradient for name, visit in visits.items()}
    gradients["a2[0]"] = gradients["a[0]"]
    return solve(Program(move, inequalities, points, gradients, pull, pull * eta))


def _runs(n_steps: int, m: int, turning: Fraction) -> tuple[dict[str, Vector], dict[str, _Visit]]:
    """Each gradient brings a new unknown, and each point is a combination of the earlier ones.

    `turning` is about the most that a gradient can change in one step.
    """
    a0, g0, g20, *fresh = unknowns(4 * n_steps - 1)
    start = 0 * a0
    points, visits = {}, {"a[0]": _Visit("shared", 0, start, a0, start)}
    for run, own, first in [("", "old", g0), ("2", "new", g20)]:
        visits[f"g{run}[0]"] = _Visit(own, 0, start, first, start)
        points[f"w{run}[0]"] = start
        w = points[f"w{run}[1]"] = -((m - 1) * a0 + first) / m
        for t in range(1, n_steps):
            u, v = turning * fresh.pop(), turning * fresh.pop()
            visits[f"a{run}[{t}]"] = _Visit("shared", t, w, a0 + u, u)
            visits[f"g{run}[{t}]"] = _Visit(own, t, w, first + v, v)
            w = points[f"w{run}[{t + 1}]"] = w - ((m - 1) * (a0 + u) + first + v) / m
    return points, visits
