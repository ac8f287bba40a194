"""Collect the numbered results and the checks that ran, and give each verdict an anchor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from algostab.book._execution import stored_outputs
from algostab.checks import RECORD_KEY, Record

_NEED_A_CHECK = {"theorem", "lemma", "proposition", "corollary"}


@dataclass
class Result:
    label: str
    name: str
    needs_check: bool


@dataclass(frozen=True)
class Check(Record):
    page: str
    anchor: str  # empty if the page does not show the verdict


@dataclass
class Page:
    results: list[Result] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def pages(env: Any) -> dict[str, Page]:
    """What each page states and checks, in reading order."""
    found: dict[str, Page] = env.algostab_pages
    return {name: found[name] for name in env.collect_relations() if name in found}


def _read_everything(app: Sphinx, env: Any, *_: object) -> list[str]:
    """A page's outputs depend on the library, so none is ever up to date."""
    env.algostab_pages = {}
    return sorted(env.found_docs)


def _collect(app: Sphinx, doctree: nodes.document) -> None:
    env: Any = app.env
    page = env.algostab_pages[env.docname] = Page()
    for node in doctree.findall(nodes.Element):
        if "realtype" in node:
            name = node[0].astext().strip()[1:-1].partition("; Lecture")[0]
            needs_check = node["realtype"] in _NEED_A_CHECK
            page.results.append(Result(node["label"], name, needs_check))
    page.checks += _checks(env, doctree)


def _checks(env: Any, doctree: nodes.document) -> Iterator[Check]:
    """An anchor comes from the check's name, so it outlasts changes to its figures and place."""
    shown = [raw for raw in doctree.findall(nodes.raw) if raw.parent.get("mime_type")]
    taken = set(doctree.ids)
    for output in stored_outputs(env, env.docname) or []:
        if not (record := output.get("metadata", {}).get(RECORD_KEY)):
            continue
        anchor, html = "", output["data"]["text/html"]
        if verdict := next((raw for raw in shown if html in raw[0]), None):
            name = nodes.make_id(f"check {record['what']}")
            names = (f"{name}-{n}" if n > 1 else name for n in count(1))
            taken.add(anchor := next(name for name in names if name not in taken))
            verdict[0] = nodes.Text(verdict[0].replace(html, f'<div id="{anchor}"{html[4:]}'))
            for form in verdict.parent.parent.children:
                if form["mime_type"] == "text/plain":  # which the PDF prints
                    form[0]["ids"].append(anchor)
        yield Check(**record, page=env.docname, anchor=anchor)


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", _read_everything)
    app.connect("doctree-read", _collect)
