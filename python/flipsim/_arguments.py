"""Turns keyword arguments into the library's options, by the library's own table of them."""

import difflib
import functools
import numbers
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from flipsim import _core
from flipsim._environment import add_environment, is_environment
from flipsim._errors import FlipsimWarning, keyword_of, render

Path: TypeAlias = str | os.PathLike[str]
Command: TypeAlias = Literal["run", "inject", "campaign", "report", "replay"]
Result = TypeVar("Result")

COMMANDS: dict[Command, int] = {
    "run": _core.RUN,
    "inject": _core.INJECT,
    "campaign": _core.CAMPAIGN,
    "report": _core.REPORT,
    "replay": _core.REPLAY,
}
TYPES = {
    _core.SWITCH: "switch",
    _core.COUNT: "count",
    _core.SHARE: "share",
    _core.CHOICE: "choice",
    _core.TEXT: "text",
}


class Option(NamedTuple):
    """A flag of the command. `type` is switch, count, share, choice or text."""

    flag: str
    help: str
    argument: str | None
    default: str | None
    choices: tuple[str, ...]
    type: str
    repeats: bool
    takes_pairs: bool


@functools.cache
def _table(command: Command) -> dict[str, Option]:
    rows = _core.Options(COMMANDS[command], []).describe()
    return {
        keyword_of(flag): Option(
            flag, text, argument, usual, tuple(words), TYPES[kind], many, pairs
        )
        for flag, text, argument, usual, words, kind, many, pairs in rows
    }


def options(command: Command) -> dict[str, Option]:
    """The keyword arguments for a command. Those of "run" are for a Machine."""
    if command not in COMMANDS:
        raise ValueError(f"choose one of {', '.join(COMMANDS)}, and not {command!r}")
    return dict(_table(command))


def _find(command: Command, name: str) -> Option:
    table = _table(command)
    option = table.get(keyword_of(name))
    if option:
        return option
    advice = "".join(
        f"; did you mean {word}?" for word in difflib.get_close_matches(name, table, 1)
    )
    raise TypeError(f"{command} has no option {name!r}{advice}")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _text(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return str(value)
    raise TypeError(f"{name} takes text, a number or a path, and not {value!r}")


def _pair(name: str, key: object, value: object) -> str:
    if value is None:
        return _text(name, key)
    if isinstance(value, bool):
        value = int(value)
    if isinstance(value, Iterable) and _is_list(value):
        value = "{" + ",".join(_text(name, number) for number in value) + "}"
    return f"{_text(name, key)}={_text(name, value)}"


def _values(name: str, option: Option, value: object) -> Iterator[object]:
    if isinstance(value, Mapping) and option.takes_pairs:
        yield from (_pair(name, *item) for item in value.items())
    elif isinstance(value, Iterable) and _is_list(value) and option.repeats:
        yield from value
    else:
        yield value


class Call:
    """The options of one call of the library, and the warnings that it gives."""

    def __init__(self, command: Command, arguments: Mapping[str, object]) -> None:
        self.command = COMMANDS[command]
        self.environments: list[object] = []
        self._warnings: list[bytes] = []
        self.options = _core.Options(self.command, self._warnings)
        for name, value in arguments.items():
            option = _find(command, name)
            if value is not None:
                self._set(name, option, value)

    def _set(self, name: str, option: Option, value: object) -> None:
        if option.type == "switch":
            if value not in (True, False):
                raise TypeError(f"{name} takes True or False, and not {value!r}")
            if value:
                self.options.set(option.flag)
            return
        for item in _values(name, option, value):
            if option.flag == "environment":
                self.environments.append(item)
            if option.flag == "environment" and is_environment(item):
                add_environment(self.options, item)
            elif option.flag == "environment" and not isinstance(item, str | os.PathLike):
                raise TypeError(
                    "environment takes an object with exchange() or judge(), a name or a path, "
                    f"and not {item!r}"
                )
            else:
                self.options.set(option.flag, os.fsencode(_text(name, item)))

    def warn(self, stacklevel: int) -> None:
        while self._warnings:
            warnings.warn(render(self._warnings.pop(0)), FlipsimWarning, stacklevel=stacklevel + 1)

    def wait(self, work: Callable[[], Result], stop: Callable[[], bool] = bool) -> Result:
        """Does the work on another thread, since only this one can notice Ctrl-C.

        On Ctrl-C, `stop` asks the work to end, and tells whether to wait for that.
        """
        future: Future[Result] = Future()

        def attempt() -> None:
            try:
                future.set_result(work())
            except BaseException as exception:
                future.set_exception(exception)

        try:
            threading.Thread(target=attempt, name="flipsim", daemon=True).start()
            future.exception()
        except BaseException:
            if stop():
                future.exception()
            raise
        self.warn(stacklevel=3)
        return future.result()

    def output(self, operand: Path, *ids: int) -> str:
        """What the command prints."""
        path, words = os.fsencode(operand), tuple(b"%d" % number for number in ids)
        return self.wait(lambda: _core.output_of(self.command, path, words, self.options))
