"""Show a check's outcome, and attach the record that the index of checks is built from."""

import html
from dataclasses import asdict, dataclass

from algostab._explained import Explained
from algostab._showing import in_notebook, notice, show

RECORD_KEY = "algostab_check"
_HEADINGS = {"violates": "✗ Counterexample.", "proved": "✓ Proved by computer."}


class CheckFailed(Explained, AssertionError):
    """An experiment contradicts a statement, or is too imprecise to test it.

    A notebook shows its message and no traceback.
    """

    def __init__(self, message: str = "", sentence: str | None = None) -> None:
        super().__init__(message, sentence or f"CheckFailed: {message}")


@dataclass(frozen=True)
class Record:
    kind: str  # the name of the function that made it
    what: str
    result: str | None
    comparison: str
    measured: float
    stated: float


def report(record: Record, verdict: str, *, worded: bool) -> None:
    """A notebook shows the verdict, and the figures on a click. A terminal gets the figures."""
    broken = record.kind == "violates"
    figures = f"{record.what}: {record.comparison}"
    if not worded and not in_notebook():
        print(f"✓ {'Counterexample, ' * broken}{figures}")
        return
    heading = _HEADINGS.get(record.kind, "✓ Checked.")
    inside = (
        f'<details><summary style="cursor: pointer"><strong>{heading}</strong> '
        f"{html.escape(verdict)}</summary><small>{html.escape(figures)}</small></details>"
    )
    page = notice(inside, "check counterexample" if broken else "check", alarm=broken)
    show(f"{heading} {verdict}", page, {RECORD_KEY: asdict(record)})
