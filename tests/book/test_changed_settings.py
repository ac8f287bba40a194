"""A student changes the settings of an experiment, and runs it and its check."""

import nbclient
from nbformat.v4 import new_code_cell, new_notebook

from algostab._contents.numbering import cells
from algostab._contents.sources import read_sources

SHOWN = {
    "m=201, lam=5": None,
    "lam=0.01": "Theorem 4.1 still holds, but these settings reach only",
    'loss="logistic"': "Theorem 4.1 still holds, but these settings reach only",
    "loss=losses.Squared()": "The squared loss is not Lipschitz, so Theorem 4.1 does not apply.",
    'loss="squared"': "The squared loss is not Lipschitz, so Theorem 4.1 does not apply.",
    'loss="ramp"': "The ramp loss is not convex, so Theorem 4.1 does not apply.",
    "m=0": "m must be a whole number",
}


def test_a_changed_setting_gives_a_verdict_or_one_sentence(root):
    (chapter,) = (page for page in read_sources(root) if page.chapter == 4)
    code = [block for _, block in cells(chapter) if block.kind == "code-cell"]
    first = next(i for i, block in enumerate(code) if block.open)
    tries = [
        new_code_cell(f"majority = flipped_majority({settings})\n{code[first + 1].body}")
        for settings in SHOWN
    ]
    set_up = [new_code_cell(code[i].body) for i in (0, first)]
    nbclient.NotebookClient(new_notebook(cells=set_up + tries), allow_errors=True).execute()

    for cell, sentence in zip(tries, SHOWN.values(), strict=True):
        (output,) = cell.outputs
        if sentence:
            (line,) = output.traceback
            assert line.startswith(sentence)
        else:
            assert "exactly the bound" in output.data["text/plain"]


def test_a_changed_program_gives_a_verdict_or_one_sentence(root):
    (chapter,) = (page for page in read_sources(root) if page.chapter == 17)
    code = [block.body for _, block in cells(chapter) if block.kind == "code-cell"]

    def changed(name, old, new):
        """The cell that defines `name`, edited, and the cell after it."""
        at = next(i for i, body in enumerate(code) if body.startswith(f"def {name}("))
        assert old in code[at]
        return f"{code[at].replace(old, new)}\n{code[at + 1]}"

    instance = next(body for body in code if body.startswith("def run_the_instance("))
    tries = {
        changed("first_bad_step", "T=4", "T=2"): None,
        changed("worst_replacement", "rho=1,", "rho=0.01,"): None,
        changed("worst_replacement", "rho=1,", "rho=0.001,"): "these cells need ρ from 0.01",
        changed("worst_replacement", '"g short": g @ G @ g <= rho**2,', ""): "allow any move",
        instance: "allow any move",
    }
    notebook = new_notebook(cells=[new_code_cell(body) for body in [code[0], *tries]])
    nbclient.NotebookClient(notebook, allow_errors=True).execute()

    for cell, sentence in zip(notebook.cells[1:], tries.values(), strict=True):
        errors = [output.traceback for output in cell.outputs if output.output_type == "error"]
        if sentence:
            ((line,),) = errors
            assert sentence.casefold() in line.casefold()
        else:
            assert cell.outputs
            assert errors == []
