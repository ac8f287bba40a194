"""The kinds of check."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from algostab._explained import DoesNotApply, book_name
from algostab._typing import Floats
from algostab._validation import closed_unit, scalar
from algostab.checks._report import CheckFailed, Record, report
from algostab.checks._sides import Sides, sides
from algostab.checks._verdict import brief, readable, sentence
from algostab.checks._wording import number, percent, rounded_up, sign_between, told_apart
from algostab.programs import Solution
from algostab.stability import Estimate, values_and_errors

Value: TypeAlias = ArrayLike | Estimate | list[Estimate]

_INSTANCE = "This check is about one instance, and no theorem says that it holds for others."


def _require(what: str, both: Sides, excess: Floats, found: str, result: str | None) -> None:
    """Raise unless every excess is within its allowance."""
    if (i := both.contradiction(excess)) is not None:
        raise CheckFailed(
            f"{what}: {both.text(i, found)}, off by {excess[i]:.3g} where errors explain only "
            f"{both.allowance[i]:.2g}. {_advice(result)}",
            None if result else _other_instance(what, both, i),
        )


def _other_instance(what: str, both: Sides, i: int) -> str:
    found, stated = map(readable, told_apart(both.measured[i], both.stated[i], digits=3))
    return (
        f"These settings give {found} against {stated} ({what}), which contradicts no theorem: "
        "the text describes only its own settings."
    )


def _advice(result: str | None) -> str:
    if not result:
        return _INSTANCE
    return (
        f"Either {book_name(result)} is false or its hypotheses do not hold here. If you changed a "
        "setting, see that the bound has the same m, λ and constants as the experiment."
    )


def _closest(both: Sides, excess: Floats) -> int:
    """The entry nearest to failing, for its size. Entries that compare 0 with 0 come last."""
    scale = np.maximum(np.abs(both.measured), np.abs(both.stated))
    share = np.divide(excess, scale, out=np.full_like(scale, -3), where=scale > 0)
    return int(np.lexsort((-excess, -share))[0])


def _passed(
    kind: str, what: str, says: str | None, result: str | None, both: Sides, i: int, text: str
) -> None:
    measured, stated = float(both.measured[i]), float(both.stated[i])
    verdict = sentence(kind, what, says, measured, stated, both.stderr[i], both.measured.size)
    report(Record(kind, what, result, text, measured, stated), verdict, worded=bool(says))


def _among(both: Sides, word: str) -> str:
    return f", the {word} of {both.measured.size:,} cases" if both.measured.size > 1 else ""


def at_most(
    what: str,
    measured: Value,
    bound: Value,
    *,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check that `measured` ≤ `bound`."""
    both = sides(what, measured, bound, solver_error, stderr)
    _require(what, both, both.measured - both.stated, ">", result)
    i = _closest(both, both.measured - both.stated)
    _passed("at_most", what, says, result, both, i, both.text(i, "≤") + _among(both, "closest"))


def at_least(
    what: str,
    measured: Value,
    bound: Value,
    *,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check that `measured` ≥ `bound`."""
    both = sides(what, measured, bound, solver_error, stderr)
    _require(what, both, both.stated - both.measured, "<", result)
    i = _closest(both, both.stated - both.measured)
    _passed("at_least", what, says, result, both, i, both.text(i, "≥") + _among(both, "closest"))


def equal(
    what: str,
    measured: Value,
    stated: Value,
    *,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check that two values agree."""
    both = sides(what, measured, stated, solver_error, stderr, together=True)
    apart = np.abs(both.measured - both.stated)
    _require(what, both, apart, "≠", result)
    i = int(np.argmax(apart if both.stderr.any() else np.abs(both.stated)))
    text = both.text(i, "≈" if both.stderr[i] else "=")
    if apart.size > 1:
        text += f"; all {apart.size:,} cases agree" if apart.size > 2 else "; both cases agree"
        text += f" to {rounded_up(apart.max())}" if apart.any() else " exactly"
    _passed("equal", what, says, result, both, i, text)


def attains(
    what: str,
    measured: Value,
    bound: Value,
    *,
    share: float = 1.0,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check that a positive `bound` holds, and that some case reaches `share` of it.

    The index of checks lists the best such ratio for each result.

    >>> attains("change of w", [0.1, 0.19], 0.2, share=0.9)
    ✓ change of w: 0.19 ≤ 0.2, 95% of the bound, the closest of 2 cases
    """
    share = scalar("share", share, closed_unit)
    both = sides(what, measured, bound, solver_error, stderr)
    if (both.stated <= 0).any():
        raise CheckFailed(f"{what}: a bound must be positive to be attained")
    _require(what, both, both.measured - both.stated, ">", result)
    ratios = both.measured / both.stated
    i = int(np.argmax(ratios))
    if (both.measured + both.allowance < share * both.stated).all():
        reached, wanted = told_apart(100 * ratios[i], 100 * share, digits=4)
        raise CheckFailed(
            f"{what}: the bound holds, but only {reached}% of it is reached where "
            f"{wanted}% was stated. {_INSTANCE}",
            f"{book_name(result) if result else 'The bound'} still holds, but these settings "
            f"reach only {percent(ratios[i])} of the bound, so they are not its worst case.",
        )
    text = f"{both.text(i, '≤')}, {percent(ratios[i])} of the bound{_among(both, 'closest')}"
    _passed("attains", what, says, result, both, i, text)


def proved(
    what: str,
    solution: Solution,
    bound: float,
    *,
    says: str | None = None,
    result: str | None = None,
) -> None:
    """Check that a program's verified proof puts the distance within `bound`, for every loss.

    No solver's error is allowed for. The index of checks marks the result "proved by computer".

    >>> from algostab import programs
    >>> proved("any replacement", programs.replacement(rho=1, lam=1, m=10), 0.2)
    ✓ any replacement: 0.2 ≤ 0.2, verified in rational arithmetic
    """
    if not isinstance(solution, Solution):
        raise TypeError(f"solution must come from algostab.programs, got {solution!r:.60}")
    if solution.proved_square is None:
        raise CheckFailed(
            f"{what}: the program is unbounded, so it proves no bound",
            f"These hypotheses allow any distance ({what}), so there is no bound to prove.",
        )
    both = sides(what, solution.proved, scalar("bound", bound), 0.0, 0.0)
    _require(what, both, both.measured - both.stated, ">", result)
    text = f"{both.text(0, '≤')}, verified in rational arithmetic"
    _passed("proved", what, says, result, both, 0, text)


def violates(
    what: str,
    measured: Value,
    bound: Value,
    *,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check a counterexample: every `measured` exceeds `bound` by more than error explains."""
    both = sides(what, measured, bound, solver_error, stderr)
    i = int(np.argmin(both.measured - both.stated - both.allowance))
    if both.measured[i] - both.stated[i] <= both.allowance[i]:
        raise CheckFailed(
            f"{what}: this is no counterexample, since {both.text(i, 'does not clearly exceed')}. "
            f"{_INSTANCE}",
            f"These settings give no counterexample ({what}), since "
            f"{readable(brief(both.measured[i]))} does not clearly exceed "
            f"{readable(brief(both.stated[i]))}.",
        )
    i = _closest(both, both.stated - both.measured)
    _passed("violates", what, says, result, both, i, both.text(i, ">") + _among(both, "closest"))


def chain(
    what: str,
    steps: Mapping[str, Value],
    *,
    says: str | None = None,
    result: str | None = None,
    solver_error: ArrayLike = 0.0,
    stderr: ArrayLike = 0.0,
) -> None:
    """Check each line of a proof against the line before.

    `steps` maps each line's name to its value. After the first, a name starts with "=" or "≤".
    If the values are arrays, every case is checked and the first is shown.

    >>> chain("a short proof", {"start": 1.0, "= rewrite": 1.0, "≤ drop a term": 1.5})
    ✓ a short proof: 1 = 1 ≤ 1.5
    """
    names = list(steps)
    if len(names) < 2 or any(not str(name).startswith(("=", "≤")) for name in names[1:]):
        raise ValueError('steps needs two or more lines, all but the first starting "=" or "≤"')
    try:
        read = [values_and_errors(f"the line '{name}'", steps[name]) for name in names]
        values, errors = (np.array(np.broadcast_arrays(*part)) for part in zip(*read, strict=True))
    except ValueError as error:
        raise CheckFailed(f"{what}: {error}") from None
    lines: list[Any] = [Estimate(*line) for line in zip(values, errors, strict=True)]
    both = sides(what, lines[:-1], lines[1:], solver_error, stderr, together=True)

    cases, fall = values[0].size, both.measured - both.stated
    equalities = np.repeat([name[0] == "=" for name in names[1:]], cases)
    if (i := both.contradiction(np.where(equalities, np.abs(fall), fall))) is not None:
        before, after = told_apart(both.measured[i], both.stated[i], digits=6)
        raise CheckFailed(
            f"{what}: the step '{names[1 + i // cases]}' fails, from {before} to {after}. "
            f"{_advice(result)}",
            None if result else _other_instance(what, both, i),
        )
    first = values.reshape(len(names), cases)[:, 0]
    zero = ((both.measured == 0) & (both.stated == 0))[::cases]  # as the steps were judged
    first[:-1][zero] = first[1:][zero] = 0
    shown = [number(value, 4) for value in first]
    text = shown[0]
    for before, name, after in zip(shown, names[1:], shown[1:], strict=False):
        text += f" {sign_between(before, name[0], after)} {after}"
    if both.stderr.any():
        text += f" (standard error up to {rounded_up(both.stderr.max())})"
    if cases > 1:
        text += f", the first of {cases:,} cases"
    steps_hold = f"all {len(names) - 1} steps hold" if len(names) > 2 else "the step holds"
    ends = float(first[0]), float(first[-1])
    wording = says or f"{what}: {steps_hold}, from {{measured}} to {{stated}}"
    verdict = sentence("chain", what, wording, *ends, noise=0, cases=1)
    report(Record("chain", what, result, text, *ends), verdict, worded=bool(says))


def assume(holds: bool, otherwise: str, *, result: str | None = None) -> None:
    """Raise a ValueError that names a broken hypothesis, unless it `holds`.

    `otherwise` says what is wrong, as in "a free intercept escapes the penalty". Given a `result`,
    the message goes on: "so Theorem 4.1 does not apply".
    """
    if not holds:
        raise DoesNotApply(otherwise, result)
