"""The docs' examples run, imports go one way, and no package reaches into another."""

import ast
import inspect
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

import algostab
from algostab import solvers
from algostab._contents.numbering import targets
from algostab._contents.sources import read_sources

LAYERS = [
    "_contents",
    "_explained _showing _rounding _layout",
    "_typing _validation _lengths _interrupts _sizes",
    "samples",
    "losses kernels",
    "bounds",
    "distributions",
    "solvers programs",
    "learners",
    "refitting",
    "stability",
    "checks plots exercises",
    "certifying auditing _intervals problems",
    "book",
    "__init__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


@pytest.mark.parametrize("page", ["README.md", "docs/development.md"])
def test_the_example_runs(root, page):
    (code,) = re.findall(r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.S)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def imports(package):
    """Each importing module and imported one, as paths within the package. Late imports count."""

    def module(parts):
        path = package.joinpath(*parts)
        return (
            (*parts, "__init__") if path.is_dir() else (*parts,) * path.with_suffix(".py").exists()
        )

    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                for alias in node.names:
                    top, *parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(
                        "."
                    )
                    if top == "algostab":
                        source = path.relative_to(package).with_suffix("").parts
                        yield source, module(parts) or module(parts[:-1])


def upward(source, target):
    return LEVEL[target[0]] > LEVEL[source[0]]


def intrudes(source, target):
    """A name with an underscore belongs to the package that holds it, and to all inside that."""
    private = (i for i, name in enumerate(target) if name.startswith("_") and name != "__init__")
    return any(source[:i] != target[:i] for i in private)


def refuse_cycles(pairs):
    """Among the modules and packages of each folder, where a package counts as one."""
    graph = defaultdict(set)
    for source, target in pairs:
        depth = next(i for i, (a, b) in enumerate(zip(source, target, strict=False), 1) if a != b)
        graph[source[:depth]].add(target[:depth])
    TopologicalSorter(graph).prepare()


def test_the_layers(root):
    pairs = set(imports(root / "lib" / "algostab"))
    assert [pair for pair in pairs if upward(*pair)] == []
    assert [pair for pair in pairs if intrudes(*pair)] == []
    refuse_cycles(pairs)


def test_each_breach_of_the_layers_is_seen(tmp_path):
    files = {
        "solvers/_a.py": "def late():\n    from algostab.solvers.smooth import f",
        "solvers/smooth/__init__.py": "",
        "solvers/smooth/_b.py": "from algostab.solvers import _a\nimport algostab.learners._c",
        "learners/_c.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    pairs, wrong = set(imports(tmp_path)), (("solvers", "smooth", "_b"), ("learners", "_c"))
    assert [pair for pair in pairs if upward(*pair)] == [wrong]
    assert [pair for pair in pairs if intrudes(*pair)] == [wrong]
    with pytest.raises(ValueError, match="cycle"):
        refuse_cycles(pairs)


def test_numba_stays_in_its_folder(root):
    users = {
        p.parent.name for p in (root / "lib").rglob("*.py") if "@compiled" in p.read_text("utf-8")
    }
    assert users == {"_compiled"}
    code = "import sys, algostab; sys.exit('numba' in sys.modules)"  # it is slow to import
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_tests_mirror_the_packages(root):
    packages = {path.parent.name for path in root.glob("lib/algostab/[!_]*/__init__.py")}
    assert {path.parent.name for path in root.glob("tests/*/test_*.py")} == packages


def test_estimators_and_solvers_link_to_theorems_that_exist(root):
    labels, link = targets(read_sources(root)), re.compile(r":prf:ref:`([\w-]+)`")
    cited = {
        name for p in (root / "lib").rglob("*.py") for name in link.findall(p.read_text("utf-8"))
    }
    assert cited <= set(labels)
    public = [getattr(algostab, name) for name in algostab.__all__]
    linked = [found for found in public if inspect.isfunction(found) or hasattr(found, "fit")]
    linked += [solvers.erm_program, solvers._certificate, solvers.smooth, solvers.piecewise]
    assert [found for found in linked if not link.search(found.__doc__)] == []
