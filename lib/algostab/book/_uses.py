"""Which result uses which, read from the references in the proofs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from algostab._contents.myst import Block
from algostab._contents.numbering import EQUATION_LABEL, STATEMENTS, Target, cells, targets
from algostab._contents.sources import Source

_REFERENCE = re.compile(r"\{(?:prf:ref|eq)\}`(?:[^`<]*<)?([\w-]+)>?`")
_ANNOUNCED = re.compile(r"\b(?:proves?|proof\s+of)\s+\{prf:ref\}`([\w-]+)`", re.I)
_CONCLUDED = re.compile(r"\{prf:ref\}`([\w-]+)`\s+is\s+proved")
_SECOND_PROOF = re.compile(r"\ba\s+second\s+proof\b", re.I)
# Other titles, such as "The expected gap", are also ordinary words.
_PROPER_NAME = re.compile(r"(?:the )?(.+ (?:inequality|lemma|property|theorem))")


class UnclearProofs(ValueError):
    """The proofs do not say what they prove, or they go in a circle."""


@dataclass(frozen=True)
class Statement:
    """A theorem, lemma, proposition or corollary."""

    label: str
    target: Target
    kind: str
    name: str
    credit: str  # as in "Lecture 1, Theorem 4.2", or empty
    deeper: bool  # whether it is stated under "Going deeper"


@dataclass(frozen=True)
class Graph:
    results: dict[str, Statement]  # in reading order, as are all the lists
    uses: dict[str, list[str]]

    def used_by(self, label: str) -> list[str]:
        return [user for user, used in self.uses.items() if label in used]


def graph(book: list[Source]) -> Graph:
    """A result uses those that its proof cites, or whose statement or proof holds an equation
    that it cites. A corollary also uses those that its statement cites."""
    labels = targets(book)
    results: dict[str, Statement] = {}
    holders: dict[str, str] = {}  # grows as the book is read, so a look ahead finds nothing
    uses: dict[str, set[str | None]] = {}
    for page in book:
        for label, block, deeper in _statements_and_proofs(page):
            if block.kind != "prf:proof":
                name, mark, lecture = block.argument.partition("; Lecture")
                credit = mark[2:] + lecture
                results[label] = Statement(
                    label, labels[label], block.kind[4:], name, credit, deeper
                )
                holders[label], uses[label] = label, set()
            holders |= dict.fromkeys(EQUATION_LABEL.findall(block.body), label)
            if block.kind in ("prf:proof", "prf:corollary"):
                cited = [*_REFERENCE.findall(block.body), *_named(block.body, results)]
                uses[label] |= set(map(holders.get, cited)) - {label}
    found = Graph(results, {user: [r for r in results if r in uses[user]] for user in results})
    try:
        TopologicalSorter(found.uses).prepare()
    except CycleError as error:
        circle = " uses ".join(reversed(error.args[1]))
        raise UnclearProofs(f"the proofs go in a circle: {circle}") from None
    return found


def _named(text: str, results: dict[str, Statement]) -> Iterator[str]:
    """The results that a text calls by a proper name, as in "McDiarmid's inequality"."""
    words = " ".join(text.lower().split())
    for label, result in results.items():
        if (name := _PROPER_NAME.fullmatch(result.name.lower())) and name[1] in words:
            yield label


def _statements_and_proofs(page: Source) -> Iterator[tuple[str, Block, bool]]:
    """Each with the label of its result, and whether it stands under "Going deeper"."""
    unproved: list[str] = []
    above: list[str] = []  # the section's last statement, until a proof follows it
    lead, heading, deeper = "", "", False
    for cell, block in cells(page):
        if cell.startswith("solution-"):
            continue
        if block.kind == "prose":
            if opening := re.match(r"(?:\(.*\)=\n)?(#+) (.*)", block.body):
                above, lead, heading = [], "", opening[2]
                deeper = heading == "Going deeper" if opening[1] == "##" else deeper
            lead += f"\n{block.body}"
        elif block.kind in STATEMENTS - {"prf:definition"}:
            label = block.options.get("label", "")
            above, lead = [label], ""
            unproved += above
            yield label, block, deeper
        elif block.kind == "prf:proof":
            said = _ANNOUNCED.findall(lead) + _CONCLUDED.findall(block.body)
            if above or not _SECOND_PROOF.search(lead):  # nothing rests on a second proof
                label = _subject(said, above, unproved, f'{page.name}, under "{heading}"')
                unproved.remove(label)
                yield label, block, deeper
            above, lead = [], ""


def _subject(said: Sequence[str], above: Sequence[str], unproved: Sequence[str], place: str) -> str:
    """What a proof proves: the statement above it or the one that it announces, and failing
    those, the only one on the page that still lacks a proof."""
    candidates = [label for label in unproved if label in (*said, *above)] or unproved
    if len(candidates) != 1:
        raise UnclearProofs(
            f"{place}: cannot tell what a proof proves ({' or '.join(candidates) or 'nothing'} "
            'awaits one). Before it, write "We prove {prf:ref}`LABEL`", or call it "a second proof"'
        )
    return candidates[0]
