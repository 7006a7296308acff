"""motor.c in Python: the plant of the bundled PI controller, with the same results.

flipsim.campaign("controller.elf", set={"external_plant": 1}, loop="control_step", loops=60,
                 environment=Motor(load=800, band=250), db="motor.db")
"""

import math
from dataclasses import dataclass

import flipsim

SPEED_PER_DRIVE = 30.0
SHARE_PER_LOOP = 0.1
FULL_DRIVE = 100.0
FIXED_POINT_ONE = 65536.0


@dataclass
class Motor:
    """Follows its drive with a first-order lag. Speeds are in revolutions a minute."""

    reference: float = 2000
    load: float = 500
    load_loop: int = 30
    settled_loop: int = 20
    band: float = 200

    speed: float = 0.0
    worst_error: float = 0.0
    scale: float = 1.0

    def start(self, setup: flipsim.Setup) -> None:
        setup.variable("reference")
        setup.variable("measurement")
        if setup.variable("command") is int:
            self.scale = FIXED_POINT_ONE
        setup.observation("speed", each_loop=True)
        setup.observation("worst_error")

    def exchange(self, target: flipsim.Target) -> None:
        """It is called before each step of the controller, so the first call has no command."""
        steps = target.loop - 1
        if steps > 0:
            command = target["command"] / self.scale
            # The actuator has its own limits, and stands still for what is not a number.
            drive = min(command, FULL_DRIVE) if command > 0 else 0
            load = self.load if steps > self.load_loop else 0
            self.speed += SHARE_PER_LOOP * (SPEED_PER_DRIVE * drive - load - self.speed)
        if target.loop >= self.settled_loop:
            self.worst_error = max(self.worst_error, math.fabs(self.speed - self.reference))
        target["reference"] = self.reference * self.scale
        target["measurement"] = self.speed * self.scale
        target.observe("speed", self.speed)

    def judge(self, target: flipsim.Target) -> flipsim.Ruling | None:
        target.observe("worst_error", self.worst_error)
        return flipsim.Ruling.FAILED if self.worst_error > self.band else None
