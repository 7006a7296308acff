"""Writes _option_types.py into the built package in the given folder, from the option table."""

import sys
import types
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flipsim import Option

START = '''"""The keyword arguments of each command. write_option_types.py has made this file."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

from flipsim._environment import Classifier, Plant

Value: TypeAlias = str | int | float | os.PathLike[str]
Pairs: TypeAlias = Mapping[str, Value | Sequence[float] | None]
Environment: TypeAlias = str | os.PathLike[str] | Plant | Classifier
Environments: TypeAlias = Environment | Sequence[Environment]
'''


def type_of(option: "Option") -> str:
    if option.flag == "environment":
        return "Environments"
    one = {
        "switch": "bool",
        "count": "int",
        "share": "float | str",
        "choice": f"Literal{list(option.choices)}",
        "text": "Value",
    }[option.type]
    return one + f" | Sequence[{one}]" * option.repeats + " | Pairs" * option.takes_pairs


def main(folder: Path) -> None:
    # The package's own __init__.py needs the file that is still to be written.
    package = sys.modules["flipsim"] = types.ModuleType("flipsim")
    package.__path__ = [str(folder)]
    from flipsim._arguments import COMMANDS, options

    lines = [START]
    for command in COMMANDS:
        lines.append(f"\nclass {command.title()}Options(TypedDict, total=False):")
        for name, option in options(command).items():
            lines += [f"    {name}: {type_of(option)} | None", f"    {option.help!r}"]
        lines.append("")
    (folder / "_option_types.py").write_text("\n".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
