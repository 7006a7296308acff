"""For mypy, which `./dev lint` runs. It reports a `type: ignore` on a line that has no error."""

from pathlib import Path

from motor import Motor

import flipsim


def use(program: Path) -> int:
    flipsim.campaign(
        program, in_=["f", "g"], set={"data": [1, 2]}, environment=Motor(), margin=0.01
    )
    flipsim.campaign(program, samples="many")  # type: ignore[arg-type]
    flipsim.campaign(program, model="melt")  # type: ignore[arg-type]
    flipsim.campaign(program, sample=5)  # type: ignore[call-arg]
    with flipsim.Machine(program, caches=True) as machine:
        machine.on_store(lambda pc: None)  # type: ignore[arg-type, misc]
        return machine.cycles
