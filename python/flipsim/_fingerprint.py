"""Describes an environment's code and data, so that a changed one never resumes an old campaign.

It takes in the object, its class, and all that their functions name, at any depth. Code that is
installed counts only by its name. Comments and line numbers do not count.
"""

import contextlib
import copyreg
import hashlib
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from typing import Any

INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
PLAIN = (type(None), bool, int, float, complex, str, bytes, bytearray)


def _is_installed(module_name: str | None) -> bool:
    if module_name in sys.builtin_module_names:
        return True
    path = getattr(sys.modules.get(module_name or ""), "__file__", None) or ""
    return module_name != "__main__" and path.startswith(INSTALLED)


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def _named_by(function: types.FunctionType) -> dict[str, object]:
    """Its global and enclosing variables, and what it may use of the modules among those."""
    names = set(_names(function.__code__))
    found = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    cells = function.__closure__ or ()
    for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
        with contextlib.suppress(ValueError):  # It has no value yet.
            found[name] = cell.cell_contents
    for name, value in list(found.items()):
        if isinstance(value, types.ModuleType) and not _is_installed(value.__name__):
            found |= {f"{name}.{used}": vars(value)[used] for used in names & vars(value).keys()}
    return dict(sorted(found.items()))


class _Describer:
    def __init__(self, own_module: str) -> None:
        self.own_module = own_module
        self.open: list[int] = []  # The objects that are being described.
        self.definitions: set[object] = set()

    def describe(self, value: Any) -> str:
        if type(value) in PLAIN:
            return repr(value)
        if id(value) in self.open:
            return "..."
        self.open.append(id(value))
        parts = [self.describe(part) for part in self._parts(value)]
        self.open.pop()
        text = " ".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()

    def _definition(self, value: type | types.FunctionType) -> list[object]:
        is_foreign = value.__module__ != self.own_module and _is_installed(value.__module__)
        if is_foreign or value in self.definitions:
            return [value.__name__]
        self.definitions.add(value)
        if isinstance(value, types.FunctionType):
            return [value.__code__, value.__defaults__, value.__kwdefaults__, _named_by(value)]
        members = {
            name: member
            for name, member in vars(value).items()
            if isinstance(member, types.FunctionType) or not name.startswith(("__", "_abc_"))
        }
        return [value.__name__, value.__bases__, members]

    def _parts(self, value: Any) -> list[object]:
        if isinstance(value, type | types.FunctionType):
            return self._definition(value)
        if isinstance(value, types.CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, types.ModuleType):
            return [value.__name__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        if isinstance(value, dict):
            return [type(value), *value.items()]
        if isinstance(value, list | tuple | set | frozenset):
            return [type(value), *value]
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:  # Such as a lock or a file, which holds none of a model's data.
            return [type(value)]
        if isinstance(reduced, str):
            return [type(value), reduced]
        return [type(value), reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def fingerprint(environment: object) -> str:
    return _Describer(type(environment).__module__).describe(environment)
