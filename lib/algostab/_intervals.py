"""Prediction intervals from the leave-one-out fits."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier

from algostab._sizes import MAX_FITS, MAX_GIGABYTES, blocks, limit, refuse_too_much
from algostab._typing import EPS, Floats, Model, Table
from algostab._validation import length, open_unit, scalar
from algostab.refitting import Algorithm, Edits, Probes, Refitter, check_refit, progress, refitter
from algostab.samples import Sample, index_of, like, take


def jackknife_intervals(
    model: Model,
    X: Table,
    y: ArrayLike,
    X_new: Table,
    alpha: float = 0.1,
    *,
    refit: str = "auto",
    n_jobs: int | None = 1,
    max_fits: int = MAX_FITS,
    max_gigabytes: float = 0.2,
) -> pd.DataFrame:
    """The jackknife+ and jackknife intervals for the labels of new inputs.

    Let fᵢ be the fit without row i, rᵢ = ``abs(yᵢ - fᵢ(xᵢ))``, and k = ⌈(1 - α)(m + 1)⌉. The
    jackknife+ runs from the k-th largest of the fᵢ(x) - rᵢ to the k-th smallest of the
    fᵢ(x) + rᵢ. The jackknife puts the fit to the whole sample in place of every fᵢ(x).

    If the examples, old and new, are exchangeable, the jackknife+ misses with probability below
    2α (:prf:ref:`thm-jackknife-plus`), and typically near α. That is an average over samples and
    new examples. The jackknife needs a stable model (:prf:ref:`thm-stable-jackknife`).

    Parameters
    ----------
    model : regressor or Pipeline
        Fitted or not; it is cloned, refitted as configured, and never changed. Put all
        preprocessing and tuning inside it. Seeds are fixed as in `deletion_effects`.
    X, y, refit, n_jobs
        As in `deletion_effects`. The sample has m ≥ 2 rows.
    X_new : table
        The n inputs to predict at. Named columns are matched by name.
    alpha : float
        The intended chance of a miss. Below 1/(m + 1) every interval is the whole line. Above
        1/2 a jackknife+ interval may be empty, with its lower end above its upper.
    max_fits : int
        Work that needs more fits is refused at once.
    max_gigabytes : float
        About 3αm scores are held for each new input. If they need more memory than this, the new
        inputs are taken in several passes of m refits each.

    Returns
    -------
    DataFrame
        One row for each new input, on the index of `X_new` if it has one. ``prediction`` is from
        the fit to the whole sample, ``lower`` and ``upper`` are the ends of the jackknife+, and
        ``jackknife_lower`` and ``jackknife_upper`` are those of the jackknife. Its ``attrs`` hold
        ``route`` and ``why_plain``, as in `DeletionEffects`.

    Examples
    --------
    >>> from sklearn.dummy import DummyRegressor
    >>> jackknife_intervals(DummyRegressor(), [[0], [0], [0]], [0, 2, 10], [[0]], alpha=0.25)
       prediction  lower  upper  jackknife_lower  jackknife_upper
    0         4.0   -8.0   12.0             -5.0             13.0
    """
    alpha = scalar("alpha", alpha, open_unit)
    if isinstance(model, BaseEstimator) and is_classifier(model):
        raise ValueError(f"model must be a regressor, but {type(model).__name__} is a classifier")
    sample = Sample.read(X, y)
    new, m = like("X_new", X_new, sample.X), len(sample)
    algorithm, refit = Algorithm(model, sample.y).seeded(), check_refit(refit)
    # The k-th smallest of m is this far from the top. Rounding must not take a whole α(m + 1),
    # such as 0.29 * 100, down to the number below.
    tail = min(m, math.floor(alpha * (m + 1) * (1 + 4 * EPS)))
    n, held = length(new), 3 * tail + 1
    at_once = max(1, int(min(n, limit("max_gigabytes", max_gigabytes) / (8e-9 * held))))
    passes = np.split(np.arange(n), range(at_once, n, at_once))
    work = f"{len(passes):,} passes over {m:,} rows"
    refuse_too_much(work, len(passes) * m, held, max_fits, max_gigabytes)

    refits = refitter(algorithm, sample, n_jobs, refit, max(max_gigabytes, MAX_GIGABYTES))
    probes = [refits.probes("X_new", take(new, rows)) for rows in passes]
    with progress(len(passes) * m, "refits"):
        ends, residuals = zip(*(_ends(refits, part, tail) for part in probes), strict=True)
    lower, upper = np.hstack(ends)
    radius = np.append(np.sort(residuals[0]), np.inf)[m - tail]
    prediction = np.concatenate([part.before.values for part in probes])
    columns = {
        "prediction": prediction,
        "lower": -lower,
        "upper": upper,
        "jackknife_lower": prediction - radius,
        "jackknife_upper": prediction + radius,
    }
    table = pd.DataFrame(columns, index=index_of(X_new))
    table.attrs = {"route": refits.route, "why_plain": refits.why_plain}
    return table


def _ends(refits: Refitter, probes: Probes, tail: int) -> tuple[Floats, Floats]:
    """At each probe the `tail`-th largest of rᵢ - fᵢ(x) and that of rᵢ + fᵢ(x); and the rᵢ."""
    m, n = len(refits.y), length(probes.X)
    size = max(blocks(m, 4 * n)[0].stop, tail // 4)
    # Each block of refits overwrites the front, and then the `tail` largest move to the back.
    kept, residuals = np.full((2, n, size + tail), -np.inf), np.empty(m)
    for rows in np.split(np.arange(m), range(size, m, size)):
        found = refits.neighbors(Edits.deleting(rows, m), probes, keep=True)
        residuals[rows] = np.abs(refits.y[rows] - found.lost_scores[rows])
        for side, combine in zip(kept, (np.subtract, np.add), strict=True):
            combine(residuals[rows], found.refit_scores.T, out=side[:, : len(rows)])
        kept.partition(size - 1)
    return kept[:, :, size:].min(axis=2, initial=np.inf), residuals
