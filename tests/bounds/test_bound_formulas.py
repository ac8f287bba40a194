"""The bounds at values worked out by hand, and their argument checks."""

import inspect
import math

import numpy as np
import pandas as pd
import pytest

from algostab import bounds

# At m = 50 and this δ, √(ln(1/δ) / (2m)) is 1/5.
DELTA = math.exp(-4)
KERNEL = {"lipschitz": 3, "kappa": 5, "lam": 0.5, "m": 50}
VALUES = [
    ("score_stability", KERNEL, 6),
    ("score_stability", KERNEL | {"sharp": False}, 12),
    ("deletion_stability", KERNEL, 6),
    ("deletion_stability", KERNEL | {"hold": "C"}, 3),
    ("deletion_ball", {"gradient_norm": 3, "lam": 0.5, "m": 50}, 0.06),
    ("hessian_radius", {"step": 0.1, "reach": 6}, 0.25),
    ("loss_stability", {"lipschitz": 3, "nu": 0.5}, 1.5),
    ("gap_difference", {"beta": 0.1, "m": 50, "loss_bound": 3}, 0.26),
    ("mcdiarmid_tail", {"epsilon": 3, "c": 0.3, "m": 50}, DELTA),
    ("generalization_gap", {"beta": 0.1, "m": 50, "delta": DELTA, "loss_bound": 3}, 2.7),
    ("generalization_gap", {"beta": 0, "m": 50, "delta": DELTA}, 0.2),
    ("svm_gap", {"kappa": 3, "lam": 9, "m": 50, "delta": DELTA}, 1.04),
    ("svm_gap", {"kappa": 3, "lam": 9, "m": 50, "delta": DELTA, "sharp": False}, 1.88),
    ("weight_stability", {"rho": 3, "lam": 0.5, "m": 50}, 0.24),
    ("oaro_rate", {"rho": 3, "lam": 0.5, "m": 50}, 0.72),
    # 50 is halved 6 times, and 64 too. At this δ, ln(2/δ) is 4.
    ("near_optimal_gap", {"beta": 0, "m": 50, "delta": 2 * DELTA, "loss_bound": 3}, 0.6),
    ("near_optimal_gap", {"beta": 0.1, "m": 50, "delta": 4 * DELTA, "loss_bound": 0}, 6.2),
    ("near_optimal_gap", {"beta": 0.1, "m": 64, "delta": 4 * DELTA, "loss_bound": 0}, 6.2),
    ("distance_to_minimizer", {"excess": 9, "lam": 0.5}, 6),
    ("prefix_oaro_rate", {"k": 7, "m": 50}, 0.14),
    ("prefix_oaro_rate", {"k": 7, "m": 50, "loss_bound": 3}, 0.42),
    # √2 H is 50 and λm is 25, so the factor is (1 + 2)².
    ("smooth_risk", {"smoothness": 25 * 2**0.5, "lam": 0.5, "m": 50, "empirical_risk": 0.2}, 1.8),
    ("smooth_risk", {"smoothness": 0, "lam": 0.5, "m": 50, "empirical_risk": 0.2}, 0.2),
]


@pytest.mark.parametrize(("name", "arguments", "expected"), VALUES)
def test_values(name, arguments, expected):
    found = getattr(bounds, name)(**arguments)
    assert type(found) is float
    assert found == pytest.approx(expected, rel=1e-14)


def test_the_gap_bound_inverts_mcdiarmids_tail():
    deviation = bounds.generalization_gap(0.02, 70, 0.05, 3) - 0.02
    tail = bounds.mcdiarmid_tail(deviation, bounds.gap_difference(0.02, 70, 3), 70)
    assert tail == pytest.approx(0.05, rel=1e-12)


def test_arguments_broadcast_and_small_integers_do_not_overflow():
    found = bounds.oaro_rate(np.int8(100), [[1], [2]], pd.Series([100, 200]))
    assert found.tolist() == [[200, 100], [100, 50]]
    with pytest.raises(ValueError, match=r"shapes.*lam.*m"):
        bounds.oaro_rate(1, [1, 2], [1, 2, 3])


@pytest.mark.parametrize("name", bounds.__all__)
def test_every_bound_names_a_bad_argument(name):
    bound = getattr(bounds, name)
    required = [
        p.name for p in inspect.signature(bound).parameters.values() if p.default is p.empty
    ]
    good = {argument: {"m": 50, "k": 3}.get(argument, 0.5) for argument in required}
    assert math.isfinite(bound(**good))
    special = {"lam": [0], "m": [0, 2.5], "delta": [0, 1, 1.5]}
    for argument in required:
        for bad in [math.nan, math.inf, -1, "1", None, *special.get(argument, [])]:
            with pytest.raises(ValueError, match=f"^{argument} (must|contains) "):
                bound(**good | {argument: bad})


def test_an_unknown_kind_of_deletion_is_refused():
    with pytest.raises(ValueError, match="hold must be one of"):
        bounds.deletion_stability(**KERNEL, hold="alpha")
