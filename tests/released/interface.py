"""The public names, parameters and flags of whichever hof_numba is installed, as plain data."""

import argparse
import dataclasses
import inspect
import runpy
from contextlib import suppress
from unittest import mock

import hof_numba as hof


def public_objects(module=hof, prefix=""):
    """Each public function, class, method and attribute, by its dotted name."""
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public_objects(value, f"{name}.")
            continue
        yield prefix + name, value
        if inspect.isclass(value):
            yield from ((f"{prefix}{name}.{key}", member) for key, member in _members(value))


def _members(cls):
    """Those that we define, and not those that scikit-learn's base classes bring."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("hof_numba")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    for name in sorted(names):
        if not name.startswith(("_", "set_")):
            yield name, getattr(cls, name, None)


def parameters(value):
    """A line for each parameter. Results are made by the package, so theirs are not public."""
    if not callable(value) or dataclasses.is_dataclass(value):
        return []
    return [
        f"{p.name} {p.kind.name}" + ("" if p.default is p.empty else f" = {p.default!r}")
        for p in inspect.signature(value).parameters.values()
    ]


def flags():
    """What each flag takes, by command and flag."""
    with (
        mock.patch.object(
            argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
        ) as parse,
        suppress(SystemExit),
    ):
        runpy.run_module("hof_numba", run_name="__main__")
    return dict(_flags_of(parse.call_args.args[0], "hof-numba"))


def _flags_of(parser, command):
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for name, subparser in action.choices.items():
                yield from _flags_of(subparser, f"{command} {name}")
            continue
        facts = {
            "default": repr(action.default),
            "nargs": action.nargs,
            "required": action.required,
            "choices": action.choices and list(action.choices),
        }
        for flag in action.option_strings or [action.metavar]:
            yield f"{command} {flag}", facts
