"""Make each bound wrong in turn, and see that a measurement in the book contradicts it.

The mutants are listed in tools/mutants/*.toml, at least one for each function of algostab.bounds:

    sharp = ["score_stability"]         # each of these is made 2% too small

    [[mutant]]
    function = "generalization_gap"
    change = "without 2mβ"
    formula = "beta + loss_bound * sqrt(log(1 / delta) / (2 * m))"   # its arguments, and NumPy
    survives = "Why no experiment can catch it."                     # only for a survivor

Each page runs once. Before a cell that calls the function and makes a check, a forked copy runs
that cell with the mutant. An open cell that calls a bound counts as one with the checking cell
after it. A mutant is caught if an `at_most`, `at_least` or `attains` check on a
numbered result then finds its inequality broken. A check counts only if one of its sides is
untouched when every bound is perturbed, so comparing two formulas catches nothing.
"""

import argparse
import contextlib
import inspect
import io
import os
import pickle
import signal
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import matplotlib.pyplot as plt
import numpy as np
from threadpoolctl import threadpool_limits

from algostab import bounds, checks
from algostab._contents.myst import blocks
from algostab._contents.sources import Source, read_sources
from algostab.checks._sides import sides

ROOT = Path(__file__).resolve().parent.parent
Result = TypeVar("Result")


@dataclass(frozen=True)
class Mutant:
    function: str
    change: str = "2% too small"
    formula: str | None = None
    survives: str | None = None

    def install(self) -> None:
        true = getattr(bounds, self.function)
        for name in bounds.__all__:
            factor = 0.98 if name == self.function else 1 + 1e-10
            setattr(bounds, name, partial(_scaled, getattr(bounds, name), factor))
        if self.formula:
            setattr(bounds, self.function, partial(_evaluated, true, self.formula))


def _scaled(function: Callable[..., Any], factor: float, *args: Any, **kwargs: Any) -> Any:
    return factor * function(*args, **kwargs)


def _evaluated(true: Callable[..., Any], formula: str, *args: Any, **kwargs: Any) -> Any:
    given = inspect.signature(true).bind(*args, **kwargs)
    given.apply_defaults()
    values = {
        k: v if isinstance(v, str | None) else np.asarray(v) * 1.0
        for k, v in given.arguments.items()
    }
    return eval(formula, dict(vars(np)), values) + 0 * true(*args, **kwargs)


def load(folder: Path) -> list[Mutant]:
    found = []
    for path in sorted(folder.glob("*.toml")):
        listed = tomllib.loads(path.read_text(encoding="utf-8"))
        found += [Mutant(name) for name in listed.get("sharp", [])]
        found += [Mutant(**entry) for entry in listed.get("mutant", [])]
    return found


class _Seen(NamedTuple):
    what: str
    measured: bytes
    stated: bytes
    broken: bool


def _run(cell: str, names: dict[str, Any]) -> list[_Seen | None]:
    """Run a cell with checks that take notes in place of raising."""
    seen: list[_Seen | None] = []

    def note(sign: int, what: str, measured: Any, bound: Any, **given: Any) -> None:
        seen.append(None)
        with contextlib.suppress(checks.CheckFailed):  # too imprecise to say anything
            errors = given.get("solver_error", 0.0), given.get("stderr", 0.0)
            both = sides(what, measured, bound, *errors)
            broken = (sign * (both.measured - both.stated) > both.allowance).any()
            counts = bool(broken and given.get("result"))
            seen[-1] = _Seen(what, both.measured.tobytes(), both.stated.tobytes(), counts)

    for kind, sign in {"at_most": 1, "attains": 1, "at_least": -1}.items():
        setattr(checks, kind, partial(note, sign))
    for kind in ("equal", "violates", "chain", "proved"):
        setattr(checks, kind, lambda *_, **__: None)
    with contextlib.redirect_stdout(io.StringIO()):
        exec(cell, names)
    plt.close("all")
    return seen


def _forked(task: Callable[[], Result]) -> Result:
    """Run a task in a copy of this process, which it cannot disturb."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(600)  # a copy that waits on a thread it has lost must fail, and not hang
        try:
            outcome: Any = task()
        except Exception as error:
            outcome = RuntimeError(f"{type(error).__name__}: {error}")
        with os.fdopen(writer, "wb") as pipe:
            pickle.dump(outcome, pipe)
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        outcome = pickle.load(pipe)
    os.waitpid(child, 0)
    if isinstance(outcome, RuntimeError):
        raise outcome
    return outcome


def hunt(cells: list[str], mutants: list[Mutant]) -> dict[Mutant, str]:
    """The mutants that these cells catch, each with the check that caught it."""

    def suspects(cell: str) -> list[Mutant]:
        called = (m for m in mutants if f"bounds.{m.function}(" in cell and m not in caught)
        return list(called) if "checks." in cell else []

    def under(mutant: Mutant, cell: str) -> list[_Seen | None]:
        mutant.install()
        try:
            return _run(cell, names)
        except (ValueError, ArithmeticError):  # a crash is no catch
            return []

    caught: dict[Mutant, str] = {}
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    while any(map(suspects, cells)):
        cell, *cells = cells
        mutated = {mutant: _forked(partial(under, mutant, cell)) for mutant in suspects(cell)}
        true = _run(cell, names)
        if broken := [check.what for check in true if check and check.broken]:
            raise ValueError(f"the check '{broken[0]}' fails without any mutant")
        for mutant, seen in mutated.items():
            for before, after in zip(true, seen, strict=False):
                if not (before and after and after.broken):
                    continue
                if before.measured == after.measured or before.stated == after.stated:
                    caught.setdefault(mutant, after.what)
    return caught


def _cells(page: Source) -> list[str]:
    found: list[str] = []
    unchecked = False
    for block in blocks(page.text):
        if block.kind == "code-cell":
            joined = found.pop() + "\n" if unchecked and "checks." in block.body else ""
            found.append(joined + block.body)
            unchecked = block.open and "bounds." in block.body and "checks." not in block.body
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description="Test the book's checks on wrong bounds.")
    parser.add_argument("--page", type=Path, help="run only this page, on the bounds it calls")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="mutate only these functions")
    options = parser.parse_args()
    pages = list(read_sources(ROOT))
    wanted = options.only or bounds.__all__
    if options.page:
        pages = [page for page in pages if Path(page.name).name == options.page.stem]
        if not pages:
            parser.error(f"{options.page} is not a page of the book")
        wanted = options.only or [name for name in wanted if f"bounds.{name}(" in pages[0].text]
    mutants = [m for m in load(ROOT / "tools" / "mutants") if m.function in wanted]
    faults = [f"{name} has no mutant" for name in set(wanted) - {m.function for m in mutants}]

    plt.switch_backend("agg")
    threadpool_limits(1)  # a pool of threads does not survive a fork
    caught: dict[Mutant, str] = {}
    for page in pages:
        found = _forked(partial(hunt, _cells(page), [m for m in mutants if m not in caught]))
        caught |= {m: f"{what} ({Path(page.name).name})" for m, what in found.items()}

    for mutant in mutants:
        name = f"{mutant.function}, {mutant.change}"
        if mutant in caught:
            print(f"caught    {name}: {caught[mutant]}")
        else:
            print(f"survives  {name}: {mutant.survives or 'NO REASON IS KNOWN'}")
        if (mutant in caught) == bool(mutant.survives):
            faults.append(
                f"{name} is {'listed as a survivor' if mutant.survives else 'not caught'}"
            )
    print(f"{len(caught)} of {len(mutants)} mutants caught", *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
