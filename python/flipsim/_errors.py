"""Exceptions and warnings, in which options have their names as keyword arguments."""

import keyword
import re

from flipsim import _core


class Error(Exception):
    """A job has failed. `option` is the keyword argument to correct or add, or None."""

    __module__ = "flipsim"
    option: str | None = None


class InputError(Error, ValueError):
    """An argument or a file is wrong."""

    __module__ = "flipsim"


class Stopped(Error):
    """A campaign was stopped. The same call resumes it."""

    __module__ = "flipsim"


class FlipsimWarning(UserWarning):
    """What the command would print as a warning."""

    __module__ = "flipsim"


def keyword_of(option: str) -> str:
    name = option.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def render(message: bytes) -> str:
    text = message.decode(errors="replace")
    return re.sub(r"`([a-z][a-z-]*)`", lambda name: f"`{keyword_of(name[1])}`", text)


def from_library(code: int, message: bytes, option: str | None) -> Error:
    """The extension module calls this."""
    kinds: dict[int, type[Error]] = {_core.BAD_INPUT: InputError, _core.STOPPED: Stopped}
    error = kinds.get(code, Error)(render(message))
    error.option = option and keyword_of(option)
    return error
