"""The programs' values, proofs, instances and limits."""

import math
import multiprocessing
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from algostab import RegularizedRegressor, checks, programs
from algostab.programs import _descent, _regularized
from algostab.programs._inequalities import inner
from algostab.programs._proof import is_sum_of_squares, proved_square

SETTINGS = [("1", "1", 10), ("2", "0.5", 21), ("1", "2", 2), ("0.003", "1e-7", 10**6)]


@pytest.mark.parametrize(("rho", "lam", "m"), SETTINGS)
def test_the_constants_are_proved_exactly(rho, lam, m):
    r, given = Fraction(rho) / (Fraction(lam) * m), (float(rho), float(lam), m)
    for found, move in [
        (programs.replacement(*given), 2 * r),
        (programs.deletion(*given), 2 * r),
        (programs.deletion(*given, hold="C"), r),
    ]:
        assert found.proved_square == move**2
        assert Fraction(found.proved) >= move
        assert found.distance == pytest.approx(float(move), rel=1e-6)


def test_the_multipliers_are_those_found_by_hand():
    assert programs.replacement(rho=2, lam=Fraction(1, 3), m=21).multipliers == {
        "convex": Fraction(2 * 20, 7),
        "a short": 0,
        "a2 short": 0,
        "g short": Fraction(2, 49),
        "g2 short": Fraction(2, 49),
    }


@pytest.mark.parametrize("m", [2, 10, 10**6])
def test_what_each_hypothesis_is_worth(m):
    both = ["a short", "a2 short"]
    assert programs.replacement(3, 2, m, without="convex").distance == pytest.approx(3)
    assert programs.replacement(3, 2, m, without=both).distance == pytest.approx(3 / m)
    for found in [
        programs.replacement(3, 2, m, without="g short"),
        programs.deletion(3, 2, m, without=both),
    ]:
        assert (found.distance, found.proved, found.proved_square) == (math.inf, math.inf, None)


@pytest.mark.parametrize("edit", ["replacement", "lam", "C"])
def test_a_worst_instance_moves_a_real_fit_that_far(edit):
    rho, lam, m = 2, 0.5, 7
    replaced = edit == "replacement"
    found = (
        programs.replacement(rho, lam, m) if replaced else programs.deletion(rho, lam, m, hold=edit)
    )
    v = found.vectors

    def fit(rows, lam):  # far from its label, the absolute loss is linear
        return RegularizedRegressor("absolute", lam).fit(rows, np.full(len(rows), -100.0)).coef_

    rest = [v["a2"]] * (m - 1)
    w = fit([*rest, v["g"]], lam)
    w2 = fit([*rest, v["g2"]] if replaced else rest, lam * m / (m - 1) if edit == "C" else lam)
    assert np.linalg.norm(w2 - w) == pytest.approx((1 if edit == "C" else 2) * rho / (lam * m))
    assert w2 == pytest.approx(v["w2"], abs=1e-3)
    assert max(np.linalg.norm(v[name]) for name in v if name[0] != "w") <= rho * (1 + 1e-6)


@pytest.mark.parametrize("smoothness", [None, 2])
def test_a_worst_run_is_gradient_descent_on_losses_that_exist(smoothness):
    rho, step, n_steps, m = 3, 1.5, 4, 10
    found = programs.descent(rho, step, n_steps, m, smoothness=smoothness)
    v, times = found.vectors, range(n_steps)
    for run in ("", "2"):
        w = 0
        for t in times:
            w = w - step * ((m - 1) * v[f"a{run}[{t}]"] + v[f"g{run}[{t}]"]) / m
            assert w == pytest.approx(v[f"w{run}[{t + 1}]"], abs=1e-9)
    assert np.linalg.norm(v["w2[4]"] - v["w[4]"]) == pytest.approx(found.distance, rel=1e-6)
    for names in (["a", "a2"], ["g"], ["g2"]):
        x, g = (
            np.array([v[f"{letter or name[0]}{name[1:]}[{t}]"] for name in names for t in times])
            for letter in ("w", "")
        )
        assert np.linalg.norm(g, axis=1).max() <= rho * (1 + 1e-6)
        i, j = np.indices((len(x), len(x))).reshape(2, -1)
        rise = (g[i] * (x[j] - x[i])).sum(1)
        rise += ((g[i] - g[j]) ** 2).sum(1) / (2 * smoothness) if smoothness else 0
        values = np.eye(len(x))
        assert linprog(np.zeros(len(x)), values[i] - values[j], 1e-5 - rise).success


@pytest.mark.parametrize("m", [2, 10, 100])
@pytest.mark.parametrize("share", [1e-9, 0.01, 1])
def test_short_steps_give_the_smooth_bound(m, share):
    step = share * 2 * m / (m - 1) / 4
    found = programs.descent(3, step, 4, m, smoothness=4)
    assert [found.distance, found.proved] == pytest.approx([2 * 3 * step * 4 / m] * 2, rel=1e-4)


def test_a_very_large_smoothness_is_none():
    kinked = programs.descent(1, 1, 3, 10).distance
    assert programs.descent(1, 1, 3, 10, smoothness=1e9).distance == pytest.approx(kinked, rel=1e-4)


def test_forgetting_other_steps_costs_nothing_until_there_are_others():
    exact, relaxed = (
        [programs.descent(1, 1, n_steps, 10, across_steps=across).distance for n_steps in (2, 3)]
        for across in (True, False)
    )
    by_hand = math.hypot(0.2, 1.8) + 0.2  # a hit, a shared step sideways, and a hit
    assert [exact[0], relaxed[0]] == pytest.approx([by_hand] * 2, rel=1e-6)
    assert relaxed[1] == pytest.approx(math.hypot(by_hand, 1.8) + 0.2, rel=1e-6)
    assert exact[1] < 0.9 * relaxed[1]


@given(st.lists(st.lists(st.integers(-3, 3), min_size=4, max_size=4), min_size=1, max_size=3))
def test_a_singular_sum_of_squares_is_told_from_one_that_just_fails(rows):
    factor = np.array(rows, object) * Fraction(1)
    matrix = factor.T @ factor
    assert is_sum_of_squares(matrix)
    assert not is_sum_of_squares(matrix - np.eye(4, dtype=object) * Fraction(1, 10**40))


def test_a_zero_pivot_with_a_cross_term_is_no_sum_of_squares():
    assert not is_sum_of_squares(np.array([[0, 1], [1, 5]], object) * Fraction(1))


@pytest.mark.parametrize("name", ["convex", "a short", "g short", "g2 short"])
def test_a_proof_with_one_multiplier_a_little_short_is_refused(name):
    program = _regularized._program(1, 0.1, 10, None, ())  # in which the units are 1
    good = programs.replacement(1, 0.1, 10).multipliers
    assert proved_square(program, good) == 4
    assert proved_square(program, good | {name: good[name] - Fraction(1, 10**30)}) is None


def test_a_proof_in_which_a_loss_does_not_cancel_is_refused(monkeypatch):
    good = programs.descent(1, 1, 3, 10)
    monkeypatch.setattr(_descent, "solve", lambda program: program)
    program, name = programs.descent(1, 1, 3, 10), "convex from a[0] to a[1]"
    assert proved_square(program, good.multipliers) == good.proved_square
    assert not program.inequalities[name].form  # so only the values can object
    assert proved_square(program, good.multipliers | {name: good.multipliers[name] + 1}) is None


def test_inner_products_are_exact():
    u, v = np.array([[Fraction(1, 3), 0], [3, Fraction(1, 7)]], object)
    assert inner((u, v)) == {(0, 0): 1, (0, 1): Fraction(1, 42), (1, 0): Fraction(1, 42)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: programs.descent(1, 1, 9, 10), "number of steps must be at most 8"),
        (lambda: programs.descent(1, 1, 10**9, 10), "number of steps must be at most 8"),
        (lambda: programs.descent(1, 1, 4, 101), "m must be at most 100"),
        (lambda: programs.descent(1, 1, 0, 10), "n_steps must be a whole number"),
        (lambda: programs.descent(1, 0, 4, 10), "step must be positive"),
        (lambda: programs.descent(1, 1, 4, 10, smoothness=0), "smoothness must be positive"),
        (lambda: programs.descent(1, 1, 4, 10, across_steps="no"), "True or False"),
        (lambda: programs.replacement(1, 1, 10**7), "m must be at most 1,000,000"),
        (lambda: programs.replacement(1, 1, 1), "m must be a whole number, at least 2"),
        (lambda: programs.replacement(math.inf, 1, 10), "rho contains infinity"),
        (lambda: programs.replacement(1e-170, 1, 10), "rho must be from 1e-30 to 1e30"),
        (lambda: programs.deletion(1, 1e170, 10), "lam must be from"),
        (lambda: programs.descent(1, 1e170, 4, 10), "step must be from"),
        (lambda: programs.descent(1, 1, 4, 10, smoothness=1e-170), "smoothness must be from"),
        (lambda: programs.replacement(1, [1, 2], 10), "lam must be a single number"),
        (lambda: programs.replacement(1, 1, 10, without="convexity"), "one of 'convex', 'a short'"),
        (lambda: programs.deletion(1, 1, 10, without="g2 short"), "got 'g2 short'"),
        (lambda: programs.deletion(1, 1, 10, hold="c"), "hold must be one of"),
    ],
)
def test_a_bad_setting_is_refused_before_any_solving(call, message, monkeypatch):
    monkeypatch.delattr(cp.Problem, "solve")
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("rho", "scale"), [(1e-30, 1e-30), (1e30, 1e30)])
def test_the_ends_of_the_range_keep_their_digits(rho, scale):
    unit = pytest.approx(0.2 * rho * scale, rel=1e-4, abs=0)
    assert programs.replacement(rho, float(f"{1 / scale:.0e}"), 10).proved == unit
    assert programs.descent(rho, scale, 1, 10).proved == unit


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_process_forked_after_a_solve_can_solve_too():
    here = programs.descent(1, 1, 6, 10).distance
    with multiprocessing.get_context("fork").Pool(1) as pool:
        there = pool.apply_async(programs.descent, (1, 1, 6, 10)).get(timeout=120)
    assert there.distance == pytest.approx(here)


def test_a_solver_that_stops_early_gives_no_answer(monkeypatch):
    solve = cp.Problem.solve
    loose = dict.fromkeys(["tol_gap_abs", "tol_gap_rel", "tol_feas"], 0.05)
    monkeypatch.setattr(cp.Problem, "solve", lambda *args, **given: solve(*args, **given, **loose))
    with pytest.raises(ValueError, match="could not find this worst case"):
        programs.descent(1, 1, 4, 10)


def test_the_check_allows_nothing_for_the_solver(capsys):
    found = programs.replacement(1, 1, 10)
    checks.proved("a move", found, 0.2, says="No move exceeds {measured}")
    said = "✓ Proved by computer. No move exceeds 0.2, exactly the bound.\n"
    assert capsys.readouterr().out == said
    with pytest.raises(checks.CheckFailed, match="a move"):
        checks.proved("a move", found, 0.2 - 1e-10)
    with pytest.raises(checks.CheckFailed, match="unbounded"):
        checks.proved("a move", programs.replacement(1, 1, 10, without="g short"), 0.2)
    with pytest.raises(TypeError, match="must come from"):
        checks.proved("a move", found.distance, 0.2)
