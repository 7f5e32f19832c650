"""Imports point one way, as the map in docs/contributing.md says."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import hof_numba as hof

PACKAGE = Path(hof.__file__).parent
MAP = (Path(__file__).parents[1] / "docs/contributing.md").read_text().split("## A map")[1]
# The first cell of each row of the map's table names that layer's folders and modules.
ROWS = re.findall(r"^\| (`.*?) \|", MAP.split("\n## ")[0], re.MULTILINE)
LAYER = {name: depth for depth, row in enumerate(ROWS) for name in re.findall(r"`(\w+)", row)}

FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(module, with_types=True):
    """The package's modules that this one imports, inside functions too."""
    tree = ast.parse(FILES[module].read_text(encoding="utf-8"))
    if not with_types:
        tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in (alias.name for alias in node.names):
                if f"{source}.{name}" in FILES:
                    yield f"{source}.{name}"
                elif source == "hof_numba" and name in hof.__all__:
                    yield getattr(hof, name).__module__
                elif source in FILES and source != "hof_numba":
                    yield source


def room(module):
    return module.split(".")[1]


MODULES = sorted(set(FILES) - {"hof_numba", "hof_numba.__main__"})


def test_the_map_names_every_room_and_no_other():
    assert set(LAYER) == set(map(room, MODULES))


@pytest.mark.parametrize("module", MODULES)
def test_no_import_points_up(module):
    assert [name for name in imports_of(module) if LAYER[room(name)] < LAYER[room(module)]] == []


def test_no_imports_go_round():
    """Neither between modules, nor between the rooms of one layer."""
    between_rooms = {name: set() for name in LAYER}
    for module in MODULES:
        between_rooms[room(module)] |= set(map(room, imports_of(module))) - {room(module)}
    between_modules = {module: set(imports_of(module, with_types=False)) for module in MODULES}
    for graph in (between_rooms, between_modules):
        assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_command_and_the_explorers_reach_the_search_only_through_its_verbs():
    fronts = [module for module in MODULES if room(module) in ("_cli", "widgets")]
    used = {name for module in fronts for name in imports_of(module) if room(name) == "_search"}
    assert used == {
        f"hof_numba._search.{name}" for name in ("verbs", "options", "cuts.verbs", "cuts.options")
    }


def test_only_encoding_touches_a_binarizers_private_members():
    binarizer = hof.Binarizer().fit([[1], [2]])
    own = set(dir(binarizer)) - set(dir(hof.PolynomialBasis().fit([[1]])))
    private = {name for name in own if name.startswith("_")}
    assert {"_codes", "_edges", "_encode"} <= private
    for module in (module for module in MODULES if room(module) != "encoding"):
        nodes = ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8")))
        assert not private & {n.attr for n in nodes if isinstance(n, ast.Attribute)}, module
