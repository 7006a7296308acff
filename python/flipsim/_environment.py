"""Plants and classifiers that are Python objects.

The simulator saves, restores and compares an environment with its machine. So each call gets a new
object, whose attributes are unpickled from that machine, and are pickled back afterwards.
"""

import enum
import pickle
from typing import Any, Protocol

from flipsim import _core
from flipsim._fingerprint import fingerprint

HEADER_BYTES = 8
SPARE_BYTES = 256


class Ruling(enum.IntEnum):
    """What `judge` may return. None leaves the decision to the outputs."""

    DETECTED = _core.DETECTED
    FAILED = _core.FAILED
    ACCEPTED = _core.ACCEPTED


class Plant(Protocol):
    """An environment that exchanges data with the program in each loop."""

    def exchange(self, target: _core.Target, /) -> None: ...


class Classifier(Protocol):
    """An environment that judges a run."""

    def judge(self, target: _core.Target, /) -> Ruling | None: ...


def is_environment(value: object) -> bool:
    return hasattr(value, "exchange") or hasattr(value, "judge")


def _save(environment: object) -> bytes:
    return pickle.dumps(environment.__dict__, pickle.HIGHEST_PROTOCOL)


def _are_equal(state: bytes, earlier: bytes) -> bool:
    """Equal values may pickle differently, as with the order of a set. Quick tests come first."""
    if state == earlier:
        return True
    attributes = pickle.loads(earlier)
    if state == pickle.dumps(attributes, pickle.HIGHEST_PROTOCOL):
        return True
    return fingerprint(pickle.loads(state)) == fingerprint(attributes)


class _Adapter:
    def __init__(self, environment: object) -> None:
        self.kind = type(environment)
        self.initial = _save(environment)

    def _load(self, state: bytes) -> Any:
        environment = object.__new__(self.kind)
        object.__setattr__(environment, "__dict__", pickle.loads(state))
        return environment

    def start(self, setup: _core.Setup) -> bytes:
        environment = self._load(self.initial)
        if hasattr(environment, "start"):
            environment.start(setup)
        return _save(environment)

    def exchange(self, target: _core.Target, state: bytes) -> bytes:
        environment = self._load(state)
        environment.exchange(target)
        return _save(environment)

    def judge(self, target: _core.Target, state: bytes) -> int:
        environment = self._load(state)
        ruling = environment.judge(target)
        if not _are_equal(_save(environment), state):
            raise TypeError(
                f"{self.kind.__name__}.judge() has changed an attribute, which would be lost; "
                "change attributes in exchange(), or use a local variable"
            )
        if ruling is None or isinstance(ruling, Ruling):
            return ruling or _core.NO_RULING
        raise TypeError(f"judge() must return a flipsim.Ruling or None, and not {ruling!r}")


def add_environment(options: _core.Options, environment: object) -> None:
    kind = type(environment)
    if isinstance(environment, type):
        raise TypeError(f"give an environment, such as {environment.__name__}(), and not its class")
    if any(vars(base).get("__slots__") for base in kind.__mro__):
        raise TypeError(f"{kind.__name__} has __slots__; keep its state in ordinary attributes")
    try:
        object.__new__(kind)
    except TypeError:
        raise TypeError(
            f"{kind.__name__} is or extends a built-in type; give an object of an ordinary class"
        ) from None
    try:
        adapter = _Adapter(environment)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"the attributes of {kind.__name__} are its state, and cannot be pickled ({error}); "
            "keep functions, files and the like in attributes of the class"
        ) from error
    most = _core.STATE_LIMIT - HEADER_BYTES
    room = min(getattr(environment, "state_size", 2 * len(adapter.initial) + SPARE_BYTES), most)
    if len(adapter.initial) > most:
        raise ValueError(
            f"the attributes of {kind.__name__} take {len(adapter.initial)} bytes, and at most "
            f"{most} fit; keep what never changes in attributes of the class"
        )
    options.add_environment(
        kind.__name__,
        fingerprint(environment),
        max(room, 0),
        adapter.start,
        adapter.exchange if hasattr(environment, "exchange") else None,
        adapter.judge if hasattr(environment, "judge") else None,
    )
