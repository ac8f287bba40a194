"""The ``{check-index}`` directive: every check that ran, by chapter and by result."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from algostab._contents.sources import read_sources
from algostab.book._nodes import fold, result_link, tex
from algostab.book._reference import OTHER_CHECKS, checked_pages
from algostab.book._results import Check, Page, pages
from algostab.checks import percent


class _Placeholder(nodes.General, nodes.Element):
    """For the checks of its "page", or with none, for their count."""


class _Directive(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        """The sections are made now, so that Sphinx lists them in "Contents"."""
        made: list[nodes.Node] = [_Placeholder()]
        for page, title in checked_pages(read_sources(Path(self.env.srcdir))):
            anchor = nodes.make_id(f"checks-{page.name.rpartition('/')[2]}")
            parts = nodes.title(text=title), _Placeholder(page=page.name)
            made.append(nodes.section("", *parts, ids=[anchor], classes=["check-index"]))
        return made


class _FillIndex(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        for placeholder in list(self.document.findall(_Placeholder)):
            book = pages(self.env)
            checks = [check for page in book.values() for check in page.checks]
            if "page" in placeholder:
                title = placeholder.parent[0]
                if self.app.builder.format == "latex" and title.astext()[0].isdigit():
                    title.insert(0, nodes.Text("Chapter "))  # after the section's own number
                placeholder.replace_self(list(self._entries(book[placeholder["page"]], checks)))
            else:
                placeholder.replace_self(_count(checks))

    def _entries(self, page: Page, checks: list[Check]) -> Iterator[nodes.Node]:
        for result in page.results:
            if found := [check for check in checks if check.result == result.label]:
                name = nodes.strong("", "", result_link(result.label))
                ratio = nodes.inline(text=_standing(found), classes=["best-ratio"])
                named = nodes.inline("", "", name, nodes.Text(f" {result.name}. "))
                yield self._entry([named, ratio], found)
        if others := [check for check in page.checks if check.result is None]:
            yield self._entry([nodes.emphasis(text=OTHER_CHECKS)], others)

    def _entry(self, heading: list[nodes.Node], found: list[Check]) -> nodes.container:
        broken = [check for check in found if check.kind == "violates"]
        held = [check for check in found if check.kind != "violates"]
        counts = {
            "held": f"✓ {len(held)} passed" * bool(held),
            "broken": f"✗ {len(broken)} counterexample{'s' * (len(broken) > 1)}" * bool(broken),
        }
        summary = " ".join(
            f'<span class="{key}">{text}</span>' for key, text in counts.items() if text
        )
        lines = nodes.bullet_list("", *map(self._line, held + broken), classes=["simple"])
        folded = fold(summary, tex(r"\begingroup\small"), lines, tex(r"\endgroup"))
        return nodes.container("", nodes.paragraph("", "", *heading), *folded, classes=["checked"])

    def _line(self, check: Check) -> nodes.list_item:
        broken = check.kind == "violates"
        mark = nodes.strong(text="✗ Counterexample," if broken else "✓")
        what: nodes.Element = nodes.inline(text=check.what)
        if self.app.builder.format == "html":  # in the PDF, the number of the page is the link
            what = make_refnode(self.app.builder, self.env.docname, check.page, check.anchor, what)
        line = nodes.paragraph("", "", mark, nodes.Text(" "), what)
        line += nodes.inline(text=f": {check.comparison}", classes=["figures"])
        if check.anchor:
            line += tex(rf" (p.~\pageref{{{check.page}:{check.anchor}}})")
        return nodes.list_item("", line, classes=["broken" if broken else "held"])


def _count(checks: list[Check]) -> nodes.paragraph:
    named = [check.result for check in checks if check.result]
    return nodes.paragraph(
        text=f"This build ran {len(checks)} checks: {len(named)} on {len(set(named))} numbered "
        f"statements, and {len(checks) - len(named)} on single examples and exercises."
    )


def _standing(found: list[Check]) -> str:
    """How near the bound an instance came, and whether a program shows that none can pass it."""
    kinds, said = {check.kind for check in found}, []
    if ratios := [check.measured / check.stated for check in found if check.kind == "attains"]:
        best = percent(max(ratios))
        said.append(f"best ratio {best}" + ", attained" * (best == "100%"))
    else:
        said += ["equality"] * ("equal" in kinds)
        said += ["inequality"] * bool(kinds & {"at_most", "at_least", "chain"})
    said += ["proved by computer"] * ("proved" in kinds)
    return ", ".join(said).capitalize() or "Counterexample"


def setup(app: Sphinx) -> None:
    app.add_directive("check-index", _Directive)
    app.add_post_transform(_FillIndex)
