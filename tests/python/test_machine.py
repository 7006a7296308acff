"""A machine: running, its state, hooks, and misuse."""

import csv
import gc
import io
import json
import signal
import struct
import sys
import threading
import weakref

import pytest
from conftest import CONTROLLER, CRC32, WORKLOADS, command

import flipsim

ENDLESS = WORKLOADS / "de0-nano/rtos-bubble-endless.elf"


@pytest.fixture
def machine():
    with flipsim.Machine(CRC32) as opened:
        yield opened


def ending(machine):
    console = machine.console.decode()
    return [machine.end, machine.exit_status, machine.instructions, machine.cycles, console]


def commands_ending(program):
    run = json.loads(command("run", program, "--format", "json"))
    return [run[field] for field in ("end", "status", "instructions", "cycles", "console")]


def traced_pcs(program):
    trace = csv.DictReader(io.StringIO(command("trace", program, "--format", "csv")))
    return [int(row["pc"], 0) for row in trace]


@pytest.mark.parametrize("name", ["mpc565/crc32", "de0-nano/tasks-O2", "linux/ppc-chain-O2"])
def test_a_run_ends_as_the_commands_does_in_pieces_and_after_a_restore(name):
    program = WORKLOADS / f"{name}.elf"
    expected = commands_ending(program)
    with flipsim.Machine(program) as machine:
        machine.step(7)
        early = machine.snapshot()
        machine.run(1000)
        assert (machine.instructions, machine.end) == (1000, None)
        machine.run()
        assert ending(machine) == expected
        late = machine.snapshot()
        machine.restore(early)
        assert (machine.instructions, machine.console) == (7, b"")
        with machine.on_store(lambda *access: None):
            machine.step(20000)
        machine.run()
        assert ending(machine) == expected
        machine.restore(early)
        machine.restore(late)
        assert ending(machine) == expected


def test_hooks_see_each_instruction_once_even_if_they_stop_the_run(machine):
    everywhere, inside = [], []
    function = machine.locate("crc32")
    machine.on_instruction(lambda pc: (everywhere.append(pc), machine.stop()))
    machine.on_instruction(inside.append, "crc32")
    while not machine.end:
        machine.run()
    assert everywhere == traced_pcs(CRC32)
    assert inside == [pc for pc in everywhere if 0 <= pc - function.address < function.size]


def test_a_hook_on_one_place_sees_code_that_was_already_translated():
    with flipsim.Machine(CONTROLLER, loop="control_step", loops=50) as machine:
        start, visits = machine.snapshot(), []
        machine.run()
        machine.restore(start)
        address = machine.locate("control_step").address
        machine.on_instruction(visits.append, address)
        machine.run()
        assert visits == [address] * 49  # The last visit ends the run.


def test_variables_have_their_types_and_the_cores_byte_order():
    with flipsim.Machine(CONTROLLER) as machine:
        stores = []
        machine.on_store(lambda pc, *access: stores.append(access), "command")
        machine.run("control_step#3")
        address = machine.locate("command").address
        assert stores[-1] == (
            address,
            4,
            *struct.unpack(">I", struct.pack(">f", machine["command"])),
        )
        machine["command"] = -1.5
        assert machine.read("command") == b"\xbf\xc0\0\0"
        assert machine["command:int8"] == [-65, -64, 0, 0]
        machine["command:uint8", -1] = 7
        machine.write(address, b"\x01\x02")
        assert machine["command:uint32"] == 0x01020007
        machine["r5"], machine["f1"] = -1, 0.25
        assert (machine["r5"], machine["r5:int32"], machine["f1"]) == (2**32 - 1, -1, 0.25)


def test_true_sets_a_variable_to_one():
    with flipsim.Machine(CONTROLLER, set={"external_plant": True}) as machine:
        machine.run("main")
        assert machine["external_plant"] == 1


def test_a_range_of_addresses_may_reach_the_end_of_the_address_space(machine):
    seen = {where: [] for where in [None, range(2**32), range(1, 2**32)]}
    for where, stores in seen.items():
        machine.on_store(lambda *store, stores=stores: stores.append(store), where)
    machine.run()
    assert seen[None]
    assert all(stores == seen[None] for stores in seen.values())


def test_a_hook_may_skip_a_function_and_remove_itself(machine):
    def skip(pc):
        machine.write(machine["r5"], bytes.fromhex("1234abcd"))
        machine["pc"] = machine["lr"]
        hook.remove()

    hook = machine.on_instruction(skip, "crc32")
    machine.run()
    assert b"1234abcd" in machine.console.lower()


def test_a_crash_is_an_end_and_the_limit_an_error(machine):
    machine["pc"] = 0x40000000
    machine.run()
    assert machine.end == "exception"
    assert "0x40000000" in machine.exception
    with flipsim.Machine(CRC32, limit=50) as short, pytest.raises(flipsim.Error, match="`limit`"):
        short.run()


def test_a_hooks_exception_stops_the_run_which_can_go_on(machine):
    with machine.on_load(lambda *access: 1 / 0), pytest.raises(ZeroDivisionError):
        machine.run()
    machine.run()
    assert ending(machine) == commands_ending(CRC32)


@pytest.mark.parametrize("call", ["run", "step"])
def test_a_hook_cannot_run_its_machine(machine, call):
    machine.on_instruction(lambda pc: getattr(machine, call)())
    with pytest.raises(flipsim.InputError, match="a hook cannot"):
        machine.run()


def test_a_hook_may_close_its_machine(machine):
    machine.on_instruction(lambda pc: machine.close())
    machine.on_instruction(lambda pc: 1 / 0)
    machine.run()
    assert machine.closed


def test_ctrl_c_and_other_threads_stop_an_endless_run():
    def when_running(act):
        with pytest.raises(RuntimeError, match="another thread"):
            while True:
                machine["r3"]
        act()

    def press_ctrl_c():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with flipsim.Machine(ENDLESS, limit=10**15) as machine:
        threading.Thread(target=when_running, args=[press_ctrl_c]).start()
        with pytest.raises(KeyboardInterrupt):
            machine.run()
        threading.Thread(target=when_running, args=[machine.stop]).start()
        machine.run()
        assert machine.end is None


@pytest.mark.parametrize(
    ("misuse", "raised"),
    [
        (lambda m: m.read(0x90000000, 4), flipsim.InputError),
        (lambda m: m.read(0xFFFFFFFE, 4), flipsim.InputError),
        (lambda m: m.read(-1, 4), ValueError),
        (lambda m: m.read(2**32, 4), ValueError),
        (lambda m: m.read(0.5, 4), TypeError),
        (lambda m: m.write(0x90000000, b"x"), flipsim.InputError),
        (lambda m: m.write(0, "text"), TypeError),
        (lambda m: m["nothing"], flipsim.InputError),
        (lambda m: m["0x90000000"], flipsim.InputError),
        (lambda m: m["r3", 1], IndexError),
        (lambda m: m[3], TypeError),
        (lambda m: m.__setitem__("r3", 2**32), flipsim.InputError),
        (lambda m: m.__setitem__("r3", 0.5), flipsim.InputError),
        (lambda m: m.__setitem__("r3", "1"), TypeError),
        (lambda m: m.__delitem__("r3"), TypeError),
        (lambda m: m.step(-1), ValueError),
        (lambda m: m.run("nowhere"), flipsim.InputError),
        (lambda m: m.on_instruction(print, 0x90000000), flipsim.InputError),
        (lambda m: m.__setitem__("crc32:8:uint32", [0, -1]), flipsim.InputError),
        (lambda m: m.__setitem__("crc32:8:uint32", [0, "1"]), TypeError),
        (lambda m: m.on_load(print, -1), ValueError),
        (lambda m: m.on_load(print, range(0, 64, 8)), ValueError),
        (lambda m: m.on_load(None), TypeError),
        (lambda m: m.restore(None), TypeError),
        (lambda m: m.restore(flipsim.Machine(CRC32).snapshot()), flipsim.InputError),
    ],
)
def test_misuse_raises_and_leaves_the_machine_as_it_was(machine, misuse, raised):
    with pytest.raises(raised):
        misuse(machine)
    machine.run()
    assert machine.exit_status == 0


def test_a_closed_machine_raises(machine):
    snapshot, hook = machine.snapshot(), machine.on_instruction(print)
    machine.close()
    hook.remove()
    for use in [
        machine.run,
        machine.step,
        machine.snapshot,
        lambda: machine.pc,
        lambda: machine["r3"],
        lambda: machine.read(0, 4),
        lambda: machine.write(0, b"x"),
        lambda: machine.restore(snapshot),
        lambda: machine.on_store(print),
    ]:
        with pytest.raises(ValueError, match="closed"):
            use()


def test_a_machine_that_its_hook_refers_to_is_collected():
    machine = flipsim.Machine(CRC32)
    machine.on_instruction(machine.step)
    reference = weakref.ref(machine)
    del machine
    gc.collect()
    assert reference() is None


def test_opening_and_closing_leaves_no_python_objects():
    def blocks_after(cycles):
        for _ in range(cycles):
            with flipsim.Machine(CRC32, until="_exit") as machine:
                machine.on_load(lambda *access: None)
                machine.restore(machine.snapshot())
                machine.step(100)
                with pytest.raises(flipsim.InputError):
                    machine["nothing"]
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(20)
    assert blocks_after(200) - before < 100
