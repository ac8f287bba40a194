"""The generated appendices as Markdown, for readers who have only notebooks."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from algostab._contents.numbering import Target, cells
from algostab._contents.sources import Source
from algostab._explained import book_name
from algostab.book._markdown import link
from algostab.book._sheets import sheets
from algostab.book._uses import Graph

OTHER_CHECKS = "Single examples and exercises"


def api(directives: str) -> str:
    """The docstrings of what some autodoc directives name."""
    paths = re.findall(r"^\.\. auto\w+:: ([\w.]+)", directives, re.M)
    return "\n\n".join(entry for path in paths for entry in _entries(path, resolve_name(path)))


def _entries(path: str, found: Any) -> Iterator[str]:
    heading = path
    with suppress(TypeError, ValueError):  # a module or an exception has no signature
        given = inspect.signature(found).parameters.values()
        heading += str(inspect.Signature([p.replace(annotation=p.empty) for p in given]))
    text = inspect.getdoc(found) or ""
    text = re.sub(r":prf:ref:`(.*?)`", lambda reference: book_name(reference[1]), text)
    yield f"### {path.removeprefix('algostab.')}\n\n```text\n{heading}\n\n{text}\n```"
    for name in found.__all__ if inspect.ismodule(found) else ():
        if callable(member := getattr(found, name)):
            yield from _entries(f"{path}.{name}", member)


def name_index(page: Source) -> str:
    """The names under each heading, each a link to the cell that describes it."""
    groups: dict[str, dict[str, str]] = {}
    for cell, block in cells(page):
        if block.kind == "prose" and (heading := re.match("## (.*)", block.body)):
            names = groups[heading[1]] = {}
        elif block.kind == "eval-rst":
            for name in re.findall(
                r"^### (?:\w+\.)?(\w+)\n\n```text\nalgostab", api(block.body), re.M
            ):
                if f"automodule:: algostab.{name}\n" not in block.body:
                    names[name] = link(f"`{name}`", page, cell)
    return "\n\n".join(
        f"**{title}:** {', '.join(found.values())}" for title, found in groups.items()
    )


def result_map(graph: Graph, sheet: str) -> str:
    """One sheet of the map, as a table."""

    def links(labels: list[str]) -> str:
        return ", ".join(_link(graph.results[label].target) for label in labels) or "none"

    rows = (
        f"| {links([label])} {graph.results[label].name} "
        f"| {links(graph.uses[label])} | {links(graph.used_by(label))} |"
        for label in sheets(graph)[sheet].own
    )
    return "\n".join(["| Result | Uses | Used by |", "|---|---|---|", *rows])


def _link(target: Target) -> str:
    return link(target.text, target.page, target.cell)


def checked_pages(book: list[Source]) -> Iterator[tuple[Source, str]]:
    """The pages that have a section in the index of checks, chapters first, with its title."""
    for page in sorted(book, key=lambda page: not page.chapter):
        code = (block.body for _, block in cells(page) if block.kind == "code-cell")
        listed = page.executable and (page.chapter or any(any(_calls(body)) for body in code))
        if listed and (title := re.search("^# (.*)", page.text, re.M)):
            number = f"{page.chapter}. " if page.chapter else ""
            yield page, "Welcome" if page is book[0] else number + title[1]


def check_index(book: list[Source], labels: dict[str, Target]) -> str:
    """Where each check is written. The outcomes exist only once the cells have run."""
    lines: dict[str, list[str]] = defaultdict(list)  # by result, or else by page
    for page in book:
        for cell, block in cells(page):
            for kind, what, result in _calls(block.body) if block.kind == "code-cell" else ():
                mark = "**✗ Counterexample,**" if kind == "violates" else "✓"
                lines[result or page.name].append(f"- {mark} {link(what, page, cell)}")
    parts = ["Only the site has the figures and ratios. Here each check leads to its cell."]
    for page, title in checked_pages(book):
        entries = {label: _link(target) for label, target in labels.items() if target.page == page}
        parts.append(f"## {title}")
        for key, heading in (entries | {page.name: OTHER_CHECKS}).items():
            if key in lines:
                parts += [f"**{heading}**", "\n".join(lines[key])]
    return "\n\n".join(parts)


def _calls(code: str) -> Iterator[tuple[str, str, str | None]]:
    """The kind, name and result of each check in a cell. What only a run can tell is "…"."""
    for node in ast.walk(ast.parse(code)) if "checks." in code else ():
        match node:
            case ast.Call(ast.Attribute(ast.Name("checks"), kind), [name, *_]) if kind != "assume":
                parts = name.values if isinstance(name, ast.JoinedStr) else [name]
                what = "".join(str(p.value) if isinstance(p, ast.Constant) else "…" for p in parts)
                given = {keyword.arg: keyword.value for keyword in node.keywords}.get("result")
                result = str(given.value) if isinstance(given, ast.Constant) else None
                yield kind, re.sub(r"[][*_`<$\\]", r"\\\g<0>", what), result
