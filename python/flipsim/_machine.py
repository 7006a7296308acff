"""One run of a program, under the caller's control."""

import operator
import os
from collections.abc import Callable
from typing import NamedTuple, TypeVar, Unpack

from flipsim import _core
from flipsim._arguments import Call, Path
from flipsim._option_types import RunOptions

AnyMachine = TypeVar("AnyMachine", bound="Machine")
ADDRESSES = 1 << 32


class Location(NamedTuple):
    """Where some memory or a register is. A register has no address."""

    address: int | None
    size: int
    elements: int


class Snapshot:
    """The whole state of one machine, with its devices, environments and console."""

    def __init__(self, state: object) -> None:
        self._state = state


class Hook:
    """A function that a machine calls, until remove() or the end of a `with` block."""

    def __init__(self, machine: _core.Machine, number: int) -> None:
        self._machine, self._number = machine, number

    def remove(self) -> None:
        self._machine._unhook(self._number)

    def __enter__(self) -> "Hook":
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def _place(where: str | int | range | None) -> str | None:
    if where is None or isinstance(where, str):
        return where
    if not isinstance(where, range):
        where = range(where, operator.index(where) + 1)
    if where.step != 1 or not 0 <= where.start < where.stop <= ADDRESSES:
        raise ValueError(f"give a 32-bit address, or a range of them without gaps, and not {where}")
    return None if len(where) == ADDRESSES else f"{where.start:#x}:{len(where)}"


class Machine(_core.Machine):
    """A program on its board, at the start of its run.

    machine["r3"], machine["speed"] and machine["table", 2] read and write registers and typed
    variables. A hook may do anything to its machine but run, step and restore it.
    """

    def __init__(self, program: Path, /, **options: Unpack[RunOptions]) -> None:
        call = Call("run", options)
        super().__init__(os.fsencode(program), call.options)
        call.warn(stacklevel=2)

    def __enter__(self: AnyMachine) -> AnyMachine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self.closed:
            return "<flipsim.Machine, closed>"
        state = f"ended by {self.end}" if self.end else f"at {self.pc:#010x}"
        return f"<flipsim.Machine {state} after {self.instructions:,} instructions>"

    def run(self, until: str | int | None = None) -> None:
        """Runs until the program ends, stop() is called, or the moment comes.

        That is a count of instructions or a time since the start (5000, "20ms"), or the next or Nth
        next visit of some code ("main", "loop#5", "0x2310").
        """
        self._run(until if until is None or isinstance(until, str) else str(operator.index(until)))

    def step(self, instructions: int = 1) -> None:
        self._step(instructions)

    def locate(self, name: str) -> Location:
        is_register, address, size, elements = self._locate(name)
        return Location(None if is_register else address, size, elements)

    def _span(self, where: str | int) -> tuple[int, int | None]:
        if not isinstance(where, str):
            return where, None
        location = self.locate(where)
        if location.address is None:
            raise ValueError(f"{where} is a register; use machine[{where!r}]")
        return location.address, location.size

    def read(self, where: str | int, size: int | None = None) -> bytes:
        """The bytes at an address, or those of a variable."""
        address, own_size = self._span(where)
        size = own_size if size is None else size
        if size is None:
            raise TypeError("give the number of bytes to read at that address")
        return self._read(address, size)

    def write(self, where: str | int, data: bytes | bytearray | memoryview) -> None:
        address, size = self._span(where)
        if size is not None and memoryview(data).nbytes > size:
            raise ValueError(f"{where} has only {size} bytes")
        self._write(address, data)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._snapshot())

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"give a snapshot, and not {snapshot!r}")
        self._restore(snapshot._state)

    def _add(
        self, kind: int, function: Callable[..., object], where: str | int | range | None
    ) -> Hook:
        if not callable(function):
            raise TypeError(f"give a function, and not {function!r}")
        return Hook(self, self._hook(kind, _place(where), function))

    def on_instruction(
        self, function: Callable[[int], object], where: str | int | range | None = None
    ) -> Hook:
        """Calls function(pc) before each instruction, or those of that function or address."""
        return self._add(_core.INSTRUCTION, function, where)

    def on_load(
        self,
        function: Callable[[int, int, int, int], object],
        where: str | int | range | None = None,
    ) -> Hook:
        """Calls function(pc, address, size, value) after each load, or those from there."""
        return self._add(_core.LOAD, function, where)

    def on_store(
        self,
        function: Callable[[int, int, int, int], object],
        where: str | int | range | None = None,
    ) -> Hook:
        """Calls function(pc, address, size, value) after each store, or those to there."""
        return self._add(_core.STORE, function, where)
