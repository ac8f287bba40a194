"""The API reference: its list of names, and what its functions say that they return."""

import inspect
import re
from pkgutil import resolve_name

import nbformat
import pytest
from playwright.sync_api import expect

from algostab.book._notebook import notebooks

PAGE = "chapters/appendices/api.html"


@pytest.fixture(scope="module")
def public(root):
    """Every function and class that the page names or that a module on it exports, by path."""
    text = (root / "chapters/appendices/api.md").read_text("utf-8")
    paths = re.findall(r"^\.\. auto(?!module)\w+:: ([\w.]+)", text, re.M)
    for module in re.findall(r"^\.\. automodule:: ([\w.]+)", text, re.M):
        paths += [f"{module}.{name}" for name in resolve_name(module).__all__]
    return {path: found for path in paths if callable(found := resolve_name(path))}


def says_what_it_returns(function):
    """In a section, or in a summary that names the value: "The scores", or "formula: meaning"."""
    text = inspect.getdoc(function) or ""
    summary = text.partition("\n")[0]
    formula = function.__module__.startswith("algostab.bounds") and ": " in summary
    return formula or "\nReturns\n-------\n" in text or summary.startswith(("The ", "A ", "An "))


def test_each_parameter_has_its_own_description(public):
    """The page repeats a shared description under each of its names."""
    for path, found in public.items():
        section = (inspect.getdoc(found) or "").partition("Parameters\n----------\n")[2]
        assert not re.search(r"^\w+, .* : ", section.partition("\n---")[0], re.M), path


def test_whatever_returns_something_says_what(public):
    functions = {path: found for path, found in public.items() if not inspect.isclass(found)}
    for path, found in public.items():
        for name, method in inspect.getmembers(found, inspect.isroutine):
            ours = (getattr(method, "__module__", "") or "").startswith("algostab")
            if inspect.isclass(found) and ours and not name.startswith("_"):
                functions[f"{path}.{name}"] = method
    assert {"algostab.audit", "algostab.Audit.top", "algostab.bounds.loo_gap"} <= set(functions)
    silent = [
        path
        for path, function in functions.items()
        if inspect.signature(function).return_annotation is not None
        and not says_what_it_returns(function)
    ]
    assert silent == []


def test_no_summary_would_show_a_raw_label(public):
    """The list of names quotes summaries before their references are resolved."""
    summaries = {path: inspect.getdoc(found).partition("\n")[0] for path, found in public.items()}
    homes = ("algostab", "algostab.bounds")
    listed = {path: text for path, text in summaries.items() if path.rpartition(".")[0] in homes}
    assert "algostab.risk" in listed
    assert [path for path, text in listed.items() if "ref:`" in text] == []


def test_the_list_and_the_contents_lead_to_every_name(visit, public):
    page = visit(PAGE, viewport={"width": 1280, "height": 720})
    top = page.locator(".name-index").first
    for holder in (top, page.locator("#pst-page-toc-nav")):
        links = holder.locator("a:has(code)").evaluate_all("all => all.map(a => a.hash.slice(1))")
        assert sorted(links) == sorted(public)
    place = top.bounding_box()
    assert place["y"] < 720
    assert place["height"] < 3 * 720
    expect(top.locator("li", has_text="jackknife_intervals")).to_contain_text("new inputs")
    bounds = page.locator(".name-index").last
    expect(bounds.locator("li", has_text="loo_gap")).to_contain_text("The margin to add")

    top.get_by_role("link", name="audit", exact=True).press("Enter")
    signature = page.locator('[id="algostab.audit"]')
    expect(signature).to_be_in_viewport()
    returned = signature.locator("+ dd dt:has-text('Return type') + dd a")
    expect(returned).to_have_attribute("href", "#algostab.Audit")


def test_a_link_lands_though_it_has_only_just_taken_the_focus(visit):
    page = visit(PAGE, viewport={"width": 1280, "height": 720})
    link = page.locator(".name-index").first.get_by_role("link", name="audit", exact=True)
    top = link.evaluate("""link => {
      link.focus();
      link.click();
      return document.getElementById("algostab.audit").getBoundingClientRect().top;
    }""")
    assert 0 <= top < 720


def test_the_notebooks_list_leads_to_the_cell_of_every_name(root, public):
    notebook = nbformat.reads(notebooks(root, None)["appendix-api.ipynb"].decode(), 4)
    cells = {cell.id: cell.source for cell in notebook.cells}
    listed = re.findall(r"\[`(\w+)`\]\(.*?#cell-id=(.*?)\)", "\n".join(cells.values()))
    assert len(listed) == len(public)
    for path in public:
        assert any(path.endswith(f".{name}") and f"\n{path}" in cells[at] for name, at in listed)
