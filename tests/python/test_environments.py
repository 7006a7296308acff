"""Plants and classifiers that are Python objects."""

import itertools
import subprocess
import sys
import threading
import types

import numpy
import pytest
from conftest import CONTROLLER, CRC32, LOOP, LOOP_FLAGS, WORKLOADS, command, rows
from motor import Motor

import flipsim

OBSERVATIONS = "SELECT * FROM observations ORDER BY id, loop, name"


@pytest.mark.parametrize(("board", "jobs"), [("mpc565", None), ("de0-nano", 3)])
def test_the_motor_gives_the_rows_of_the_c_one(board, jobs):
    program = WORKLOADS / board / "controller.elf"
    flags = ["--environment", "motor:load=800,band=250", "--samples", 400]
    command("campaign", program, *LOOP_FLAGS, *flags, "--db", "c.db")
    motor = Motor(load=800, band=250)
    result = flipsim.campaign(
        program, **LOOP, environment=motor, samples=400, jobs=jobs, db="py.db"
    )
    assert rows("py.db") == rows("c.db")
    assert rows("py.db", OBSERVATIONS) == rows("c.db", OBSERVATIONS)
    [(failed,)] = rows("c.db", "SELECT min(id) FROM experiments WHERE outcome = 'VF'")
    assert result.replay(failed).outcome == "VF"
    assert motor.speed == 0


def test_a_bundled_environment_is_found_beside_the_library():
    result = flipsim.campaign(CONTROLLER, **LOOP, environment="motor", samples=20, db="r.db")
    assert result.replay(1)["id"] == 1


# The count is kept in an installed module, where it is no part of the environment's identity.
class Unreliable(Motor):
    def exchange(self, target):
        if next(sys.flipsim_calls) <= 0:
            raise ZeroDivisionError("the plant's own")
        super().exchange(target)


def run_unreliable(monkeypatch, calls, **options):
    monkeypatch.setattr(sys, "flipsim_calls", calls, raising=False)
    return flipsim.campaign(CONTROLLER, **LOOP, environment=Unreliable(), samples=150, **options)


def test_an_exception_at_any_moment_reaches_the_caller_and_the_campaign_resumes(monkeypatch):
    counter = itertools.count(1)
    run_unreliable(monkeypatch, counter, db="whole.db", jobs=2)
    total = next(counter)
    # Threads run only a few chunks ahead of the database, so by then some are stored.
    late = total * 9 // 10
    for calls in [0, 20, 60, 100, 140, 180, 220, 300, total // 4, late]:
        with pytest.raises(ZeroDivisionError, match="the plant's own"):
            run_unreliable(monkeypatch, itertools.count(calls, -1), db=f"{calls}.db", jobs=2)
    stored = rows(f"{late}.db")
    assert 0 < len(stored) < 150
    run_unreliable(monkeypatch, itertools.count(1), db=f"{late}.db")
    assert rows(f"{late}.db") == rows("whole.db")


def test_a_plant_of_unknown_speed_stores_its_first_faults_early():
    with pytest.raises(flipsim.Stopped):
        options = {"samples": 5000, "db": "r.db", "progress": lambda progress: progress.done == 0}
        flipsim.campaign(CONTROLLER, **LOOP, environment=Motor(), **options)
    assert 0 < len(rows("r.db")) < 500


def classifier(limit):
    class Classifier:
        weights = numpy.array([1.0, limit])

        def judge(self, target):
            return flipsim.Ruling.ACCEPTED if limit else None

    return Classifier()


def test_a_classifier_decides_and_only_the_same_one_resumes():
    options = {"samples": 200, "db": "r.db"}
    frame = flipsim.campaign(CRC32, environment=classifier(1), **options).experiments()
    strict = flipsim.campaign(CRC32, environment=classifier(0), name="strict", **options)
    assert (frame.outcome == "VF").sum() < (strict.experiments().outcome == "VF").sum()
    flipsim.campaign(CRC32, environment=classifier(1), **options)
    with pytest.raises(flipsim.InputError, match="already has a campaign"):
        flipsim.campaign(CRC32, environment=classifier(2), **options)
    stored = flipsim.Results("r.db", "crc32")
    assert stored.replay(1, environment=classifier(1))["id"] == 1
    with pytest.raises(flipsim.InputError, match="not the environment"):
        stored.replay(1, environment=classifier(2))


SCRIPT = """
import flipsim, sys
NAMES, GAIN = {"a", "b", "c", "d"}, %s
def gain(): return GAIN * len(NAMES)
class Classifier:
    def judge(self, target): gain()
flipsim.campaign(sys.argv[1], environment=Classifier(), samples=5, db="r.db")
"""


def test_another_process_resumes_unless_a_global_has_changed():
    def status(gain):
        line = [sys.executable, "-c", SCRIPT % gain, CRC32]
        return subprocess.run(line, capture_output=True).returncode

    assert [status("1"), status("1 # The same."), status("2")] == [0, 0, 1]


def test_a_snapshot_holds_the_environments_state():
    with flipsim.Machine(CONTROLLER, **LOOP, environment=Motor()) as machine:
        machine.run("control_step#10")
        snapshot = machine.snapshot()
        machine.run()
        speed = machine["measurement"]
        machine.restore(snapshot)
        assert machine["measurement"] != speed
        machine.run()
        assert machine["measurement"] == speed


def plant(body):
    class Plant:
        def start(self, setup):
            setup.variable("command")

        exchange = body

    return Plant()


@pytest.mark.parametrize(
    ("body", "raised", "message"),
    [
        (lambda self, target: target["speed"], LookupError, "setup.variable"),
        (lambda self, target: target["command", 1], IndexError, "no element 1"),
        (lambda self, target: target.__setitem__("command", "1"), TypeError, "real number"),
        (lambda self, target: setattr(self, "log", "x" * 999), ValueError, "state_size"),
        (lambda self, target: setattr(self, "lock", threading.Lock()), TypeError, "pickle"),
    ],
)
def test_a_mistake_in_a_plant_is_explained(body, raised, message):
    with pytest.raises(raised, match=message):
        flipsim.campaign(CONTROLLER, **LOOP, environment=plant(body), db="r.db")


class Counter:
    def __init__(self, step):
        self.count, self.step = 0, step
        self.names = {8 * number for number in range(50)} - {0, 8}

    def judge(self, target):
        self.count += self.step


def test_a_judge_that_changes_its_attributes_is_refused():
    flipsim.campaign(CRC32, environment=Counter(0), samples=5, db="r.db")
    with pytest.raises(TypeError, match="would be lost"):
        flipsim.campaign(CRC32, environment=Counter(1), samples=5, db="other.db")


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        (print, "exchange"),
        (Counter, "not its class"),
        (Counter(lambda: 1), "attributes of the class"),
        (types.SimpleNamespace(judge=print), "ordinary class"),
    ],
)
def test_what_cannot_be_an_environment_is_explained(environment, message):
    with pytest.raises(TypeError, match=message):
        flipsim.Machine(CRC32, environment=environment)


def test_a_plant_reaches_neither_its_machine_nor_an_old_target():
    kept, machine = [], None

    def exchange(self, target):
        kept.append(target)
        machine["command"] = 1

    machine = flipsim.Machine(CONTROLLER, **LOOP, environment=plant(exchange))
    with machine, pytest.raises(flipsim.InputError, match="only as a target"):
        machine.run()
    with pytest.raises(ValueError, match="only in the call"):
        kept[0]["command"]
