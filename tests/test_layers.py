"""Imports run one way, make no circle, and name only what is declared."""

import graphlib
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from schedbook._core.source import names_imported_by

ROOT = Path(__file__).parents[1]
MODELS = {"rewards", "deadlines", "balancing", "mapreduce"}
# These judge runs for a model's pages, so they need instruments. Nothing in a model imports them.
TRIALS = {
    "schedbook.balancing.proofs.trials",
    "schedbook.deadlines.proofs.horizons",
    "schedbook.mapreduce.proofs.trials",
}
LAYERS = [
    {"_core"},
    MODELS,
    {"evidence", "runs"},
    {"plots", "trials"},
    {"traces", "playground", "challenge", "compare"},
    {"tools"},
]


def dotted(file):
    return ".".join(file.relative_to(ROOT / "lib").with_suffix("").parts).removesuffix(".__init__")


FILES = ROOT.glob("lib/**/*.py")
NAMES = {dotted(file): names_imported_by(file.read_text("utf-8")) for file in FILES}


def module_of(name):
    return name if name in NAMES or not name else module_of(name.rpartition(".")[0])


IMPORTS = {
    module: set(map(module_of, names)) - {"", "schedbook", module}
    for module, names in NAMES.items()
    if module != "schedbook"
}


def unit(module):
    if module.startswith("schedbook_tools"):
        return "tools"
    return "trials" if module in TRIALS else module.split(".")[1]


def layer(module):
    return next(height for height, units in enumerate(LAYERS) if unit(module) in units)


def test_imports_run_down_the_layers():
    pairs = [(module, other) for module, others in IMPORTS.items() for other in others]
    assert [(a, b) for a, b in pairs if layer(b) > layer(a)] == []
    assert [(a, b) for a, b in pairs if unit(a) != unit(b) and {unit(a), unit(b)} <= MODELS] == []


@pytest.mark.parametrize("depth", [2, 9], ids=["packages", "modules"])
def test_there_is_no_circle(depth):
    def group(module):
        return module if unit(module) == "trials" else ".".join(module.split(".")[:depth])

    sorter = graphlib.TopologicalSorter()
    for module, others in IMPORTS.items():
        sorter.add(group(module), *(set(map(group, others)) - {group(module)}))
    assert len(list(sorter.static_order())) > len(MODELS)  # A circle raises, and is named.


def test_every_package_that_we_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["cluster"], *extras["lab"]]
    declared = {re.match(r"[\w-]+", line)[0] for line in lines}
    imported = {name.partition(".")[0] for names in NAMES.values() for name in names}
    providers = packages_distributions()
    assert [
        name
        for name in imported - sys.stdlib_module_names - {"schedbook", "schedbook_tools"}
        if declared.isdisjoint(p.lower().replace("_", "-") for p in providers[name])
    ] == []
