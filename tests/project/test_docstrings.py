"""The docstrings are the reference, so each must be complete. pytest runs their examples."""

import dataclasses
import inspect
import re

import pytest
from folders import ROOT
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate
from released.interface import public_objects

import hof_numba as hof

# A docstring and its summary; known sections in order; each parameter in order, with a type and a
# description; what is returned, with a description.
CHECKS = {"GL06", "GL07", "GL08", "SS01", "SS03", "SS06"}
CHECKS |= {"PR01", "PR02", "PR03", "PR04", "PR07", "PR10", "RT01", "RT03"}
MADE_BY_THE_PACKAGE = {"Feature", "Rule", "SearchResult", "Frontier", "PermutationResult"}
MADE_BY_THE_PACKAGE |= {"Assessment", "paper.Reproduction"}

# A field has no docstring of its own, and is described in its class's.
DOCUMENTED = {
    name: value for name, value in public_objects() if callable(value) or type(value) is property
}


def sections(name):
    return NumpyDocString(inspect.getdoc(DOCUMENTED[name]))


@pytest.mark.slow
@pytest.mark.parametrize("name", DOCUMENTED)
def test_parameters_return_value_and_example(name):
    """Functions and classes need an example. Their methods and properties may have one."""
    checks = CHECKS - {"PR01"} if name in MADE_BY_THE_PACKAGE else CHECKS
    errors = validate(f"hof_numba.{name}")["errors"]
    assert [error for error in errors if error[0] in checks] == []
    is_a_member = inspect.isclass(DOCUMENTED.get(name.rpartition(".")[0]))
    assert is_a_member or any(line.startswith(">>>") for line in sections(name)["Examples"])


@pytest.mark.parametrize("name", [n for n, value in DOCUMENTED.items() if inspect.isroutine(value)])
def test_what_takes_an_argument_says_what_it_raises(name):
    takes_arguments = set(inspect.signature(DOCUMENTED[name]).parameters) - {"self"}
    raises = sections(name)["Raises"]
    assert raises or not takes_arguments
    assert all(error.desc for error in raises)


@pytest.mark.parametrize("name", sorted(MADE_BY_THE_PACKAGE))
def test_every_field_of_a_result_is_described(name):
    fields = [field.name for field in dataclasses.fields(DOCUMENTED[name])]
    described = [each.name for each in sections(name)["Attributes"] if each.type and each.desc]
    assert described == [field for field in fields if not field.startswith("_")]


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs/reference.rst").read_text()
    listed = re.findall(r"^   ([\w.]+)$", page, re.MULTILINE)
    modules = [hof, *filter(inspect.ismodule, (getattr(hof, name) for name in hof.__all__))]
    public = {getattr(module, name) for module in modules for name in module.__all__}
    assert {DOCUMENTED[name] for name in listed} == public - set(modules)


def test_the_list_of_names_reaches_into_modules_and_classes():
    assert {"search", "plots.folds", "Feature.order", "Binarizer.fit"} <= set(DOCUMENTED)
    assert set(dir(hof)) == set(hof.__all__)
