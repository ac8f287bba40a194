"""Learning without uniform convergence (chapter 16)."""

import numpy as np

from algostab._typing import Numbers
from algostab.bounds._formula import formula

__all__ = ["prefix_oaro_rate", "smooth_risk"]


@formula
def prefix_oaro_rate(k: Numbers, m: Numbers, loss_bound: Numbers = 1.0) -> Numbers:
    """Bk / m: the most mean rise of any algorithm that reads only the first k of m examples.

    The loss has values between 0 and B = `loss_bound`.

    See :prf:ref:`thm-learnability`.

    >>> prefix_oaro_rate(k=10, m=100, loss_bound=2)
    0.2
    """
    return loss_bound * k / m


@formula
def smooth_risk(smoothness: Numbers, lam: Numbers, m: Numbers, empirical_risk: Numbers) -> Numbers:
    """(1 + √2 H / (λm))² E L_S: a bound on the expected risk, with H = `smoothness`.

    The loss is convex, nonnegative and H-smooth in the weights, and need not be Lipschitz.
    `empirical_risk` is E L_S, the *expected* empirical risk of the fit, or any bound on it.

    See :prf:ref:`thm-smooth-risk`.

    >>> round(smooth_risk(smoothness=2, lam=0.1, m=100, empirical_risk=0.5), 4)
    0.8228
    """
    return (1 + np.sqrt(2) * smoothness / (lam * m)) ** 2 * empirical_risk
