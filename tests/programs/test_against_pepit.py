"""PEPit poses the same questions with whole functions, and none of our changes of variable."""

import pytest
from PEPit import PEP, null_point
from PEPit.functions import ConvexLipschitzFunction, SmoothConvexLipschitzFunction
from PEPit.primitive_steps import proximal_step

from algostab import programs

pytestmark = pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
SETTINGS = [(1, 1, 10), (2, 0.5, 21), (1, 2, 2)]


def three_losses(rho, smoothness=None):
    problem = PEP()
    kind = ConvexLipschitzFunction if smoothness is None else SmoothConvexLipschitzFunction
    constants = {"M": rho} | ({"L": smoothness} if smoothness else {})
    return problem, *(problem.declare_function(kind, **constants) for _ in range(3))


def farthest(problem, w, w2):
    problem.set_performance_metric((w2 - w) ** 2)
    return problem.solve(wrapper="cvxpy", solver="CLARABEL", verbose=0) ** 0.5


@pytest.mark.parametrize(("rho", "lam", "m"), SETTINGS)
@pytest.mark.parametrize("edit", ["replacement", "lam", "C"])
def test_a_regularized_fit(rho, lam, m, edit):
    problem, shared, old, new = three_losses(rho)
    rest = (m - 1) / m * shared
    after = {"replacement": rest + new / m, "lam": shared, "C": rest}[edit]
    w, w2 = (proximal_step(null_point, risk, 1 / lam)[0] for risk in (rest + old / m, after))
    if edit == "replacement":
        ours = programs.replacement(rho, lam, m)
    else:
        ours = programs.deletion(rho, lam, m, hold=edit)
    assert ours.distance == pytest.approx(farthest(problem, w, w2), rel=1e-4)


@pytest.mark.parametrize(
    ("rho", "step", "n_steps", "m", "smoothness"),
    [
        (1, 1, 4, 10, 1),
        (1, 2.5, 4, 10, 1),
        (1, 3, 4, 10, 1),
        (3, 0.7, 3, 5, 6),
        (2, 0.1, 3, 7, 0.5),
        (1, 1, 4, 10, None),
        (3, 0.2, 3, 2, None),
    ],
)
def test_gradient_descent(rho, step, n_steps, m, smoothness):
    problem, shared, old, new = three_losses(rho, smoothness)
    first, ends = shared.gradient(null_point), []
    for own in (old, new):
        w = null_point
        for t in range(n_steps):
            w = w - step * ((m - 1) * (shared.gradient(w) if t else first) + own.gradient(w)) / m
        ends.append(w)
    ours = programs.descent(rho, step, n_steps, m, smoothness=smoothness)
    assert ours.distance == pytest.approx(farthest(problem, *ends), rel=1e-4)
