"""Sharper bounds on the risk (chapter 10)."""

import numpy as np
from scipy.special import rel_entr

from algostab._typing import Numbers
from algostab._validation import closed_unit, positive
from algostab.bounds._formula import formula

__all__ = [
    "localization_radius",
    "localized_gap",
    "near_optimal_gap",
    "rademacher_gap",
    "relative_entropy_risk",
    "root_mean_square_gap",
]


@formula
def root_mean_square_gap(beta: Numbers, m: Numbers, loss_bound: Numbers = 1.0) -> Numbers:
    """3β/2 + √(β² + B²/(4m)): a bound on √(E gap²), for loss stability β and losses in [0, B].

    Divided by √δ, it bounds the size of the gap with probability at least 1 - δ.

    See :prf:ref:`thm-gap-second-moment`.

    >>> root_mean_square_gap(beta=0, m=25)
    0.1
    """
    return 1.5 * beta + np.sqrt(beta**2 + loss_bound**2 / (4 * m))


@formula
def near_optimal_gap(
    beta: Numbers, m: Numbers, delta: Numbers, loss_bound: Numbers = 1.0
) -> Numbers:
    """2β + (5/2) β ⌈log₂ m⌉ ln(4/δ) + B √(ln(2/δ) / (2m)): a bound on the gap.

    It holds with probability at least 1 - δ, for loss stability β and losses in [0, B].

    See :prf:ref:`thm-near-optimal-tails`.

    >>> round(near_optimal_gap(beta=0.004, m=500, delta=0.05), 3)
    0.463
    """
    halvings, log = np.ceil(np.log2(m)), np.log(2) - np.log(delta)
    return beta * (2 + 2.5 * halvings * (log + np.log(2))) + loss_bound * np.sqrt(log / (2 * m))


@formula
def rademacher_gap(
    lipschitz: Numbers, kappa: Numbers, radius: Numbers, m: Numbers, delta: Numbers
) -> Numbers:
    """2LκR/√m + √(ln(1/δ) / (2m)): a bound on the gap of every function in a ball.

    With probability at least 1 - δ, this bounds the gap of every function in a ball of radius R.
    The ball must be fixed before the sample is drawn, and the loss L-Lipschitz with values in
    [0, 1].

    See :prf:ref:`thm-rademacher-ball`.
    """
    return 2 * lipschitz * kappa * radius / np.sqrt(m) + np.sqrt(-np.log(delta) / (2 * m))


@formula
def localization_radius(rho: Numbers, lam: Numbers, m: Numbers, delta: Numbers) -> Numbers:
    """ρ (1 + √(2 ln(1/δ))) / (λ√m): a bound on the distance from a fit to its mean.

    With probability at least 1 - δ, the regularized fit is this close to its own mean. The loss
    must be convex, and ρ-Lipschitz in the function.

    See :prf:ref:`lem-localization`.
    """
    return rho * (1 + np.sqrt(-2 * np.log(delta))) / (lam * np.sqrt(m))


@formula
def localized_gap(
    kappa: Numbers, lam: Numbers, m: Numbers, delta: Numbers, width: Numbers = 1.0
) -> Numbers:
    """2κ² (1 + √(2 ln(2/δ))) / (γλm) + √(ln(2/δ) / (2m)): a bound on the gap in the ramp loss.

    With probability at least 1 - δ, the 0-1 risk of a fit trained with the hinge or the logistic
    loss is at most its empirical ramp risk plus this. The ramp's width γ must be fixed in advance.

    See :prf:ref:`cor-localized`.

    >>> round(localized_gap(kappa=1, lam=0.01, m=1000, delta=0.05), 3)
    0.786
    """
    radius = localization_radius(kappa, lam, m, delta / 2)
    return rademacher_gap(1 / positive("width", width), kappa, radius, m, delta / 2)


@formula
def relative_entropy_risk(empirical: Numbers, cost: Numbers, m: Numbers, delta: Numbers) -> Numbers:
    """The largest p with m kl(q ‖ p) ≤ c + ln((2 + √(πm/2)) / δ), rounded up: a bound on the risk.

    Here q is `empirical`, the empirical risk in a loss smoothed by noise of size σ, and c is
    `cost`, which is κ² ‖f - f₀‖² / (2σ²) for a fixed center f₀. With probability at least 1 - δ,
    p bounds the risk in that loss for every f.

    See :prf:ref:`thm-relative-entropy`.

    >>> round(relative_entropy_risk(empirical=0.1, cost=5, m=500, delta=0.05), 3)
    0.176
    """
    q = closed_unit("empirical", empirical)
    budget = (cost + np.log(2 + np.sqrt(np.pi * m / 2)) - np.log(delta)) / m
    low, high = np.broadcast_arrays(q, np.ones_like(budget))
    for _ in range(60):
        p = (low + high) / 2
        inside = rel_entr(q, p) + rel_entr(1 - q, 1 - p) <= budget
        low, high = np.where(inside, p, low), np.where(inside, high, p)
    return high
