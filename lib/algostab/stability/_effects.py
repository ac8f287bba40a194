"""What deleting or replacing one row does to a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from algostab._sizes import MAX_FITS, MAX_GIGABYTES, refuse_too_much
from algostab._typing import Floats, Model, Table
from algostab._validation import flag, length, positions, same_length
from algostab.refitting import Algorithm, Edits, Neighbors, check_refit, refitter
from algostab.samples import Sample, in_place_of, index_of, like


@dataclass(frozen=True, eq=False, repr=False)
class _Effects:
    score_change: Floats
    score_error: Floats | None
    distance: Floats | None
    distance_error: Floats | None
    scores: Floats
    refit_scores: Floats | None

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {len(self.score_change)} refits, "
            f"largest score change {self.score_change.max():.4g}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class ReplacementEffects(_Effects):
    """The effects of k replacements. They bound uniform stability from below, never above.

    Attributes
    ----------
    score_change : array of shape (k,)
        The largest change of a score, over the probes.
    score_error : array of shape (k,) or None
        The most that solver error adds to it. None for other libraries' solvers, except on the
        exact route of `deletion_effects`.
    distance, distance_error : arrays of shape (k,) or None
        The RKHS distance between the two fits, and the most by which it can be off. Only for
        `RegularizedClassifier` and `RegularizedRegressor`, outside a Pipeline.
    scores : array of shape (probes,)
        The scores of the original fit.
    refit_scores : array of shape (k, probes) or None
        The scores of each refit, if ``keep_scores=True``. Among more than two classes, this and
        `scores` have one more axis, for the class.
    """


@dataclass(frozen=True, eq=False, repr=False)
class DeletionEffects(_Effects):
    """The attributes of `ReplacementEffects` for each deletion, and these.

    Attributes
    ----------
    loo_scores : array
        For each of `rows`, by default all m, the score at xᵢ of the fit without row i (or its
        group). Among more than two classes, the score of the row's own label.
    signed_change : array or None
        If there is just one probe, its score after each deletion less its score before. For
        several probes, pass ``keep_scores=True`` and subtract `scores` from `refit_scores`.
    coef_change : DataFrame or None
        For a linear last step, its ``coef_`` after each deletion less before. The lines are on the
        index of X, or named for the groups. The columns are named by ``get_feature_names_out``,
        and first by the class if there are more than two. A column that a refit no longer has
        counts as 0. It is None for other models, and if it would need more than `max_gigabytes`.
    hold : {"lam", "C", None}
        What stayed fixed. None if the estimator is not known to have either setting.
    route : {"exact", "plain"}
        On the exact route all the numbers are those of the exact minimizers. `score_error` bounds
        their error at the probes, and so by default in `loo_scores` too. It is NaN for a refit
        that could only be made plainly. On the plain route they come from the model's own ``fit``.
    why_plain : str or None
        Why the route is the plain one, and what would be fast.
    noise : float or None
        How far the model's own fit, which stops at its ``tol``, is from the exact minimizer at the
        probes. None on the plain route, and for this library's learners outside a pipeline.
    """

    loo_scores: Floats
    hold: str | None
    route: str = "plain"
    why_plain: str | None = None
    noise: float | None = None
    signed_change: Floats | None = None
    coef_change: pd.DataFrame | None = None

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, {self.route} route>"


def deletion_effects(
    model: Model,
    X: Table,
    y: ArrayLike,
    probes: Table | None = None,
    hold: str | None = None,
    *,
    rows: ArrayLike | None = None,
    groups: ArrayLike | str | None = None,
    keep_scores: bool = False,
    refit: str = "auto",
    n_jobs: int | None = 1,
    max_fits: int = MAX_FITS,
    max_gigabytes: float = MAX_GIGABYTES,
) -> DeletionEffects:
    """Refit without each row in turn.

    This measures :prf:ref:`def-deletion-stability`, which :prf:ref:`thm-deletion-stability` bounds.

    Any model can take the plain route, of one fit for each deletion. The exact route is far
    quicker, and proves its error. It serves:

    - `RegularizedClassifier` and `RegularizedRegressor`, with any intercept;
    - ``LinearRegression``, ``Ridge``, ``RidgeClassifier``, ``KernelRidge``, ``LogisticRegression``
      with an ℓ2 penalty, and ``SVC`` for two classes with a fixed kernel (not ``gamma="scale"``);
    - any of them behind stateless or frozen steps and one-hot encoders;
    - a linear one with a free intercept behind a ``StandardScaler``, alone or in a
      ``ColumnTransformer``. Scalers and encoders count as refitted for each deletion.

    Parameters
    ----------
    model : estimator or Pipeline
        Fitted or not; it is cloned and never changed. Scores are as in `risk`. A ``random_state``
        that it leaves at None is given one fixed seed, so that chance is not read as influence.
    X : table
        The inputs, in any form that the model accepts: an array, a sparse matrix, a list of texts,
        or a pandas, Polars or Arrow table. The model gets them in that form.
    y : array
        Their labels, matched by position.
    probes : table, optional
        The inputs at which scores are compared; `X` by default. If both have column names, the
        columns are matched by name.
    hold : {"lam", "C", None}
        For `RegularizedClassifier` and `RegularizedRegressor`: "lam" divides the remaining losses
        by their number, and "C" still divides by m. None refits as configured, which holds λ here
        and C in scikit-learn.
    rows : list of int, optional
        Delete only the rows at these positions, counted from 0, in this order.
    groups : array or str, optional
        A value for each row, or the name of a column or index level of `X`. There is one refit for
        each group, in order of first appearance; with `rows`, for each group that has one of them.
    keep_scores : bool
        Whether to keep every refit's scores at the probes.
    refit : {"auto", "plain"}
        "plain" makes every refit afresh, even where there is a faster route.
    n_jobs : int
        The number of joblib workers. The result does not depend on it.
    max_fits : int
        Work that needs more fits is refused before it starts.
    max_gigabytes : float
        Work that needs more memory for its results is refused before it starts.

    Returns
    -------
    DeletionEffects
        How far each deletion moves the fit, and the leave-one-out scores.

    Examples
    --------
    >>> from algostab import RegularizedClassifier
    >>> X, y = np.ones((5, 1)), [1, 1, 1, 1, -1]
    >>> deletion_effects(RegularizedClassifier(lam=2), X, y, hold="C").loo_scores
    array([0.2, 0.2, 0.2, 0.2, 0.4])
    """
    sample = Sample.read(X, y)
    algorithm = Algorithm(model, sample.y, many=True, hold=hold).seeded()
    wanted = np.arange(len(sample)) if rows is None else positions("rows", rows, len(sample))
    group, names = (None, index_of(sample.X)) if groups is None else sample.groups(groups)
    chosen = wanted if group is None else pd.unique(group[wanted])
    edits, refit = Edits.deleting(chosen, len(sample), group), check_refit(refit)
    probes = _affordable(sample, algorithm, edits, probes, keep_scores, max_fits, max_gigabytes)
    refits = refitter(algorithm, sample, n_jobs, refit, max_gigabytes)
    at, coef = refits.probes("probes", probes), refits.whole.coef()
    single = length(at.X) == 1
    coefs = coef is not None and 8e-9 * len(coef) * len(edits) <= max_gigabytes
    found = refits.neighbors(edits, at, keep_scores or single, coefs=coefs)
    lines = names[edits.rows[edits.starts[:-1]]]
    return DeletionEffects(
        *_fields(found, keep_scores),
        loo_scores=found.lost_scores[wanted],
        hold=algorithm.hold,
        route=refits.route,
        why_plain=refits.why_plain,
        noise=refits.noise(at),
        signed_change=(found.refit_scores - at.before.values)[:, 0] if single else None,
        coef_change=pd.DataFrame(found.coef_change, lines, refits.coef_names, copy=False)
        if coefs
        else None,
    )


def replacement_effects(
    model: Model,
    X: Table,
    y: ArrayLike,
    index: ArrayLike,
    X_new: Table,
    y_new: ArrayLike,
    probes: Table | None = None,
    *,
    keep_scores: bool = False,
    n_jobs: int | None = 1,
    max_fits: int = MAX_FITS,
    max_gigabytes: float = MAX_GIGABYTES,
) -> ReplacementEffects:
    """Make k swaps, each alone: row ``index[j]`` becomes ``(X_new[j], y_new[j])``.

    This measures :prf:ref:`def-score-stability`, which :prf:ref:`thm-rkhs-stability` bounds. A
    single `index` or `y_new` serves for all k swaps. Rows are counted from 0, by position. The
    other parameters are those of `deletion_effects`.

    Returns
    -------
    ReplacementEffects
        How far each swap moves the fit, and how much of that may be solver error.

    Examples
    --------
    >>> from algostab import RegularizedClassifier
    >>> X, y = np.ones((3, 1)), [1, 1, -1]
    >>> replacement_effects(RegularizedClassifier(lam=1), X, y, [0], [[1.0]], [-1]).distance
    array([0.66666667])
    """
    sample = Sample.read(X, y)
    new_rows = like("X_new", X_new, sample.X)
    index, y_new = (np.full(length(new_rows), a) if np.ndim(a) == 0 else a for a in (index, y_new))
    same_length(X_new=new_rows, index=(rows := positions("index", index, len(sample))))
    new = Sample.read(new_rows, y_new, ("X_new", "y_new"))
    new = Sample(in_place_of(rows, sample.X, new_rows), new.y, new.names)
    alike = (sample.y == sample.y[0]).all()  # then the second class may come with the new rows
    labels = (np.append(sample.y, new.y), "y with y_new") if alike else (sample.y, "y")
    algorithm = Algorithm(model, *labels, many=True).seeded()
    algorithm.encode(new)  # which refuses a strange label
    edits = Edits(rows, np.arange(len(rows) + 1), algorithm.prepare(new))
    probes = _affordable(sample, algorithm, edits, probes, keep_scores, max_fits, max_gigabytes)
    refits = refitter(algorithm, sample, n_jobs)
    found = refits.neighbors(edits, refits.probes("probes", probes), keep_scores)
    return ReplacementEffects(*_fields(found, keep_scores))


def _affordable(
    sample: Sample, algorithm: Algorithm, edits: Edits, probes: Table, keep: bool, *limits: Any
) -> Table | None:
    """The probes, in the sample's form, unless the work is past a limit."""
    probes = None if probes is None else like("probes", probes, sample.X)
    scores = length(sample.X if probes is None else probes) * len(edits) * flag("keep_scores", keep)
    if algorithm.classes is not None and len(algorithm.classes) > 2:
        scores *= len(algorithm.classes)
    work = f"{len(edits):,} refits" + keep * " with keep_scores"
    refuse_too_much(work, len(edits), scores, *limits)
    return probes


def _fields(found: Neighbors, keep: bool) -> tuple[Any, Any, Any, Any, Floats, Floats | None]:
    columns = found.score_error, found.distance, found.distance_error
    error, distance, off = (None if np.isnan(column).all() else column for column in columns)
    kept = found.refit_scores if keep else None
    return found.score_change, error, distance, off, found.at.before.values, kept
