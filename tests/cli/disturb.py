"""Disturbs a campaign again and again, and checks its database each time.

Usage: disturb.py DISTURBANCE COUNT FLIPSIM campaign ARGUMENTS...

strace brings the disturbance at the Nth system call of a kind, drawn from those of an undisturbed
run. So the moments do not depend on the host's speed, and many fall inside a commit. Each run
resumes the one before it, until the campaign is complete and begins anew.
"""

import collections
import contextlib
import pathlib
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys

# Between them they mark the start-up, the work of the threads and every step of a commit.
CALLS = ["openat", "clone3", "futex", "fcntl", "pwrite64", "fdatasync", "unlink"]

# The calls to choose from, what strace does there, and the statuses that may follow.
DISTURBANCES = {
    "kill": (CALLS, "signal=KILL:when={}", {-signal.SIGKILL}),
    "interrupt": (CALLS, "signal=INT:when={}", {-signal.SIGINT, 1}),
    "full-disk": (["pwrite64"], "error=ENOSPC:when={}+", {1}),
}
VIEWS = ["campaigns", "experiments", "flips", "observations"]


def run(command, database, *strace_options):
    words = ["strace", "--output=calls.txt", *strace_options, *command, "--db", database]
    return subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)


def contents(database):
    """Reads a copy, so that undoing a broken commit is left to flipsim."""
    for suffix in ["", "-journal"]:
        pathlib.Path("copy.db" + suffix).unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            shutil.copy(database + suffix, "copy.db" + suffix)
    with contextlib.closing(sqlite3.connect("copy.db")) as copy:
        copy.execute("PRAGMA synchronous = OFF")
        assert copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not copy.execute("SELECT * FROM sqlite_master").fetchall():
            return {view: set() for view in VIEWS}
        counts = "SELECT total(faults), (SELECT count(*) FROM experiments) FROM campaigns"
        claimed, present = copy.execute(counts).fetchone()
        assert claimed == present
        return {view: set(copy.execute(f"SELECT * FROM {view}")) for view in VIEWS}


def check_message(result, stored):
    if result.returncode != 1:
        return
    stopped = re.search(r"stopped with ([\d,]+) of .* the same command goes on", result.stderr)
    if stopped:
        assert int(stopped[1].replace(",", "")) == len(stored["experiments"]), result.stderr
    else:
        assert "is full; free some space" in result.stderr, result.stderr


def check_nothing_is_lost(before, stored, whole):
    for view in VIEWS[1:]:
        assert before[view] <= stored[view] <= whole[view], view
    ids = {row[1] for row in stored["experiments"]}
    for view in VIEWS[2:]:
        assert stored[view] == {row for row in whole[view] if row[1] in ids}, view


def disturb(kind, count, command):
    calls, action, statuses = DISTURBANCES[kind]
    undisturbed = run(command, "whole.db", "--trace=" + ",".join(calls))
    assert undisturbed.returncode == 0, undisturbed.stderr
    log = pathlib.Path("calls.txt").read_text()
    totals = collections.Counter(re.findall(r"^(\w+)\(", log, re.MULTILINE))
    whole = contents("whole.db")
    before = nothing = contents("absent.db")
    chance, seen = random.Random(1), collections.Counter()
    while seen["disturbed"] < count or before is not nothing:
        call = chance.choice(sorted(totals))
        injection = f"--inject={call}:" + action.format(chance.randint(1, totals[call]))
        options = [injection] if seen["disturbed"] < count else []
        result = run(command, "disturbed.db", f"--trace={call}", *options)
        print(*options, "status", result.returncode, file=sys.stderr)
        stored = contents("disturbed.db")
        if result.returncode == 0:
            assert stored == whole and result.stdout == undisturbed.stdout
            pathlib.Path("disturbed.db").unlink()
            seen["completed"] += 1
            before = nothing
            continue
        assert result.returncode in statuses, result.stderr
        check_message(result, stored)
        check_nothing_is_lost(before, stored, whole)
        seen["disturbed"] += 1
        seen["partial"] += 0 < len(stored["experiments"]) < len(whole["experiments"])
        seen["mid-commit"] += pathlib.Path("disturbed.db-journal").exists()
        before = stored
    return seen


if __name__ == "__main__":
    # A shell's background jobs ignore it, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name, number in disturb(sys.argv[1], int(sys.argv[2]), sys.argv[3:]).items():
        print(name, number)
