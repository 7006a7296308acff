"""The benchmark's section `library`: C and Python beside the command and Unicorn's binding.

Usage: compare.py FLIPSIM LIBRARY_CLIENT ROUNDS. It ends with status 1 if a target is missed.
"""

import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pandas
import unicorn
from unicorn import ppc_const

import flipsim
from flipsim import _core

COMMAND, CLIENT, ROUNDS = sys.argv[1], sys.argv[2], int(sys.argv[3])
WORKLOADS = Path(__file__).resolve().parents[3] / "workloads"
SHA1 = WORKLOADS / "mpc565/sha1.elf"
CHAIN = WORKLOADS / "linux/ppc-chain-O2.elf"
CHAIN_SEGMENTS = [(0x10000000, 0x2000), (0x10010000, 0x1000)]
RUNS = 10
COPIES = 7  # Of SHA-1's campaign, for ten million rows.
SQL_ROWS = 200_000
LINUX_EXIT = 1


def processor_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work):
    """Each side returns how many things it has handled, and its seconds."""
    start = processor_seconds()
    count = work()
    return count, processor_seconds() - start


def in_c(*words):
    count, seconds = subprocess.check_output([CLIENT, *map(str, words)]).split()
    return int(count), float(seconds)


def new_database():
    Path("one.db").unlink(missing_ok=True)
    return "one.db"


def count_stored(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT sum(faults) FROM campaigns").fetchone()[0]


def campaign_by_command():
    line = [COMMAND, "campaign", SHA1, "--db", new_database()]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
    return count_stored("one.db")


def campaign_in_python():
    return count_stored(flipsim.campaign(SHA1, db=new_database(), progress=False).db)


def hooked_in_python(hooks_stores):
    count = 0

    def hook(*event):
        nonlocal count
        count += 1

    with flipsim.Machine(CHAIN) as machine:
        start = machine.snapshot()
        (machine.on_store if hooks_stores else machine.on_instruction)(hook)
        for _ in range(RUNS):
            machine.restore(start)
            machine.run()
    return count


def hooked_in_unicorn(hooks_stores):
    count = 0

    def hook(*event):
        nonlocal count
        count += 1

    def call_system(engine, *details):
        if engine.reg_read(ppc_const.UC_PPC_REG_0) == LINUX_EXIT:
            engine.emu_stop()

    with flipsim.Machine(CHAIN) as machine:
        entry, stack = machine.pc, machine["r1"]
        segments = [(address, machine.read(address, size)) for address, size in CHAIN_SEGMENTS]
    engine = unicorn.Uc(unicorn.UC_ARCH_PPC, unicorn.UC_MODE_PPC32 | unicorn.UC_MODE_BIG_ENDIAN)
    for address, size in [*CHAIN_SEGMENTS, ((stack & ~0xFFF) - 0x10000, 0x11000)]:
        engine.mem_map(address, size)
    engine.mem_write(*segments[0])
    engine.hook_add(unicorn.UC_HOOK_MEM_WRITE if hooks_stores else unicorn.UC_HOOK_CODE, hook)
    engine.hook_add(unicorn.UC_HOOK_INTR, call_system)
    for _ in range(RUNS):
        engine.mem_write(*segments[1])
        engine.reg_write(ppc_const.UC_PPC_REG_1, stack)
        engine.emu_start(entry, 0)
    return count


def rows_by_command():
    line = [COMMAND, "report", "many.db", "--table", "experiments", "--format", "csv"]
    subprocess.run([*line, "--campaign", "0"], check=True, stdout=subprocess.DEVNULL)
    return count_stored("many.db") // COPIES


def rows_by_sql():
    with closing(sqlite3.connect("many.db")) as connection:
        return len(pandas.read_sql(f"SELECT * FROM experiments LIMIT {SQL_ROWS}", connection))


def compare(title, unit, sides):
    """Prints the median cost of each side, and returns the ratio of Python's to the first."""
    costs = {name: [] for name in sides}
    counts = {}
    for _ in range(ROUNDS):
        for name, side in sides.items():
            counts[name], seconds = side()
            costs[name].append(seconds / counts[name])
    medians = {name: statistics.median(cost) for name, cost in costs.items()}
    first = next(iter(medians.values()))
    print(f"\n{title:<28}{unit + 's':>14}{'seconds':>10}{'ns each':>10}{'ratio':>8}")
    for name, cost in medians.items():
        figures = f"{counts[name]:>14,}{cost * counts[name]:>10.2f}{cost * 1e9:>10,.0f}"
        print(f"  {name:<26}{figures}{cost / first:>8.3f}", flush=True)
    return medians["Python"] / first


def meets_target(ratio, most):
    is_met = ratio <= most
    print(f"  Python's ratio: target at most {most}, {'met' if is_met else 'not met'}")
    return is_met


def compare_hooks(title, unit, kind):
    hooks_stores = kind == _core.STORE
    sides = {
        "Unicorn's Python binding": partial(timed, partial(hooked_in_unicorn, hooks_stores)),
        "Python": partial(timed, partial(hooked_in_python, hooks_stores)),
        "C": partial(in_c, "hook", CHAIN, kind, RUNS),
    }
    return meets_target(compare(title, unit, sides), most=1)


def main():
    print(f"\nThe library, by processor time, beside Unicorn's binding {unicorn.__version__}")
    campaigns = {
        "The command": partial(timed, campaign_by_command),
        "Python": partial(timed, campaign_in_python),
        "C": lambda: in_c("campaign", SHA1, new_database()),
    }
    readers = {
        "The command, as CSV": partial(timed, rows_by_command),
        "pandas.read_sql": partial(timed, rows_by_sql),
        "Python": partial(timed, lambda: len(flipsim.Results("many.db").experiments())),
        "C": partial(in_c, "read", "many.db"),
    }
    verdicts = [
        meets_target(compare("A campaign", "fault", campaigns), most=1.1),
        compare_hooks("A hook on each instruction", "call", _core.INSTRUCTION),
        compare_hooks("A hook on each store", "call", _core.STORE),
    ]
    for copy in range(COPIES):
        flipsim.campaign(SHA1, name=copy, db="many.db", progress=False)
    # No target, as most of the time is the host's, for the first use of a gigabyte of memory.
    compare("Reading experiments", "row", readers)
    return not all(verdicts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
