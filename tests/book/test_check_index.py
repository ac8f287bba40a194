"""The index of checks, and the anchors of the verdicts that it leads to."""

import html
import re

import nbformat
from playwright.sync_api import expect

from algostab._contents.sources import read_sources
from algostab.book._notebook import notebooks

PAGE = "chapters/appendices/checks.html"
VERDICT = r'<div (?:id="([^"]*)" )?class="check( counterexample)? .*?<small>(.*?)</small>'


def test_every_verdict_of_the_book_has_its_own_line_and_link(visit, site, root):
    verdicts = []
    for source in read_sources(root):
        path = site / f"{source.name}.html"
        found = re.findall(VERDICT, path.read_text("utf-8"))
        assert len({anchor for anchor, *_ in found}) == len(found)
        for anchor, broken, figures in found:
            mark = "✗ Counterexample," if broken else "✓"
            verdicts.append([f"{path.as_uri()}#{anchor}", f"{mark} {html.unescape(figures)}"])
    lines = (
        visit(PAGE)
        .locator(".checked li")
        .evaluate_all("all => all.map(li => [li.querySelector('a').href, li.textContent])")
    )
    assert len(lines) > 100
    assert sorted(lines) == sorted(verdicts)


def test_a_reader_goes_from_the_contents_to_a_counterexample(visit, root):
    page = visit(PAGE, viewport={"width": 1280, "height": 720})
    for name in ("lectures", "map"):
        expect(page.locator(f'article a[href^="{name}.html"]').first).to_be_in_viewport()
    contents = page.locator("#pst-page-toc-nav a")
    chapters = [source.chapter for source in read_sources(root) if source.chapter]
    numbers = re.findall(r"^\s*(\d+)\. ", "\n".join(contents.all_text_contents()), re.M)
    assert list(map(int, numbers)) == chapters
    expect(page.locator(".checked li:visible")).to_have_count(0)

    contents.filter(has_text="Regularization in an RKHS").click()
    entry = page.locator(".checked", has=page.locator('a[href$="#thm-rkhs-stability"]'))
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text("Best ratio 100%, attained")
    assert entry.bounding_box()["height"] < 80
    held, broken = entry.locator("li.held"), entry.locator("li.broken")
    expect(entry.locator("summary")).to_have_text(
        f"✓ {held.count()} passed ✗ {broken.count()} counterexamples"
    )
    entry.locator("summary").press("Enter")
    look = "li => getComputedStyle(li).borderLeftStyle"
    assert held.first.evaluate(look) != broken.first.evaluate(look)

    broken.first.locator("a").press("Enter")
    page.wait_for_url("**/04-regularization.html#check-*")
    expect(page.locator(".check.counterexample:target")).to_be_in_viewport()


def test_proved_by_computer_stands_beside_attained_only_where_a_program_ran(visit):
    page = visit(PAGE)
    marked = page.locator(".checked > p", has_text="proved by computer")
    links = marked.locator("a").evaluate_all("links => links.map(a => a.hash)")
    assert links == ["#thm-deletion-stability", "#thm-weight-stability"]
    expect(marked.nth(1)).to_contain_text("Best ratio 100%, attained, proved by computer")


def test_a_result_with_no_ratio_is_labeled_by_what_was_checked(visit):
    page = visit(PAGE)
    for label, standing in [
        ("thm-oaro-identity", "Equality"),
        ("cor-smooth-oracle", "Inequality"),
        ("prop-masked-regularized", "Equality, inequality"),
    ]:
        entry = page.locator(".checked > p", has=page.locator(f'a[href$="#{label}"]'))
        expect(entry.locator(".best-ratio")).to_have_text(standing)


def test_no_heading_stands_over_nothing(visit):
    page = visit(PAGE)
    assert page.locator("section.check-index").count() > 17
    expect(page.locator("section.check-index:not(:has(.checked))")).to_have_count(0)


def test_anchors_come_from_names_and_twins_get_one_each(small_book):
    twin = 'checks.at_most("The twin, λ = 2", 1, 2, result="thm-small")\n'
    small_book.write(twin * 2 + 'checks.violates("λ", 2, 1)')
    code, log = small_book.build("-W", "-n")
    assert code == 0, log
    anchors = ["check-the-twin-2", "check-the-twin-2-2", "check"]
    assert [anchor for anchor, *_ in re.findall(VERDICT, small_book.html("one"))] == anchors
    assert re.findall(r'href="one.html#(check.*?)"', small_book.html("welcome")) == anchors


def test_the_notebook_leads_to_the_cell_of_every_check(root):
    book = {name: nbformat.reads(text.decode(), 4) for name, text in notebooks(root, None).items()}
    index = "\n".join(cell.source for cell in book["appendix-checks.ipynb"].cells)
    assert "\n## 4. Regularization in an RKHS is stable\n\n**[Theorem 4.1]" in index
    text = "\n".join(source.text for source in read_sources(root))
    assert index.count("\n- **✗") == text.count("checks.violates(")
    assert index.count("\n- ✓") == len(
        re.findall(r"checks\.(at_most|at_least|attains|equal|chain|proved)\(", text)
    )
    lines = re.findall(r"^- .*?\[([\w ]+)\]\((.*)#cell-id=(cell-.*)\)$", index, re.M)
    assert len(lines) > 100
    for what, name, cell in lines:
        assert what in next(c.source for c in book[name].cells if c.id == cell)
