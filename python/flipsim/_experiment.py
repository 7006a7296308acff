"""Single faults."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Unpack

from flipsim._arguments import Call, Path
from flipsim._option_types import InjectOptions


class Experiment(Mapping[str, Any]):
    """One fault: a mapping of the fields of the command's JSON, which prints as its explanation."""

    def __init__(self, output_as: Callable[[str], str]) -> None:
        self._fields: dict[str, Any] = json.loads(output_as("json"))
        self._output_as = output_as

    @property
    def outcome(self) -> str:
        """NI, VF, CSW, DSW, DHW or TO."""
        return str(self._fields["outcome"])

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"<flipsim.Experiment {self._fields}>"

    def __str__(self) -> str:
        """This runs the fault again."""
        return self._output_as("text")


def inject(program: Path, /, **options: Unpack[InjectOptions]) -> Experiment:
    """Injects the fault that `at` and `flip` name."""
    return Experiment(lambda style: Call("inject", {**options, "format": style}).output(program))
