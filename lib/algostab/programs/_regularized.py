"""The farthest that one example can move a regularized fit."""

from collections.abc import Iterable
from fractions import Fraction

from algostab._explained import BadSetting
from algostab._validation import count, one_of
from algostab.programs._inequalities import (
    Inequality,
    Program,
    exact,
    inner,
    lipschitz,
    refuse_above,
    unknowns,
)
from algostab.programs._solution import Solution, solve

_MOST_EXAMPLES = 1_000_000


def replacement(rho: float, lam: float, m: int, *, without: str | Iterable[str] = ()) -> Solution:
    """The farthest that replacing one example can move the fit, under any convex Lipschitz loss.

    The fits are w and w2. At them, the mean of the m - 1 shared losses has the subgradients a and
    a2. The old example's loss has g at w, and the new one's has g2 at w2.

    See :prf:ref:`thm-weight-stability`.

    Parameters
    ----------
    rho : float
        The Lipschitz constant in the weights.
    lam : float
        The strength of the penalty.
    m : int
        The size of the sample, from 2 to a million.
    without : str or list of str
        Inequalities to leave out: "convex", which is about the shared losses, or the bound on one
        subgradient, which is "a short", "a2 short", "g short" or "g2 short".

    Examples
    --------
    >>> round(replacement(rho=2, lam=0.5, m=21).distance, 4)
    0.381
    >>> round(replacement(rho=2, lam=0.5, m=21, without="convex").distance, 4)
    8.0
    """
    return solve(_program(rho, lam, m, None, without))


def deletion(
    rho: float, lam: float, m: int, *, hold: str = "lam", without: str | Iterable[str] = ()
) -> Solution:
    """The farthest that deleting one example can move the fit, under any convex Lipschitz loss.

    The arguments and names are those of `replacement`, with no g2. The remaining losses are
    divided by m - 1 if `hold` is "lam", and by m if it is "C".

    See :prf:ref:`thm-deletion-stability`.

    >>> [round(deletion(1, 1, 10, hold=hold).distance, 4) for hold in ("lam", "C")]
    [0.2, 0.1]
    """
    one_of("hold", hold, ["lam", "C"])
    return solve(_program(rho, lam, m, hold, without))


def _program(
    rho: float, lam: float, m: int, hold: str | None, without: str | Iterable[str]
) -> Program:
    pull, spring, m = exact("rho", rho), exact("lam", lam), count("m", m, least=2)
    refuse_above(_MOST_EXAMPLES, "m", m)
    dropped = [without] if isinstance(without, str) else list(without)

    if hold == "lam" and not dropped:
        dropped = ["a short"]  # "a2 short" does the same work, and two proofs would come out mixed

    # Convexity keeps a - a2 and the move to about 1/m. In these units the solver sees them as 1.
    small = Fraction(1, 1 if "convex" in dropped else m)
    a2, change, g, *new = unknowns(3 if hold else 4)
    a = a2 - change * small * Fraction(m, m - 1)
    gradients = dict(zip(["a", "a2", "g", "g2"], [a, a2, g, *new], strict=False))
    w = -((m - 1) * a + g) / (m * small)
    w2 = -((m - 1) * a2 + (a2 if hold == "lam" else sum(new))) / (m * small)
    inequalities = {"convex": Inequality(inner((a - a2, w2 - w)))}
    inequalities |= {f"{name} short": lipschitz(v) for name, v in gradients.items()}
    for name in dropped:
        one_of("each name in without", name, inequalities)
    kept = {name: row for name, row in inequalities.items() if name not in dropped}
    if not kept:
        raise BadSetting("without must leave at least one inequality")
    return Program(w2 - w, kept, {"w": w, "w2": w2}, gradients, pull, small * pull / spring)
