"""What the Python tests share. FLIPSIM names the command, which gives the expected results."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
WORKLOADS = TOP / "workloads"
CRC32 = WORKLOADS / "mpc565/crc32.elf"
CONTROLLER = WORKLOADS / "mpc565/controller.elf"
LOOP = {"set": {"external_plant": 1}, "loop": "control_step", "loops": 40}
LOOP_FLAGS = ["--set", "external_plant=1", "--loop", "control_step", "--loops", 40]

sys.path.append(str(WORKLOADS / "environments"))


def command(*words):
    line = [os.environ["FLIPSIM"], *map(str, words)]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout


def rows(database, query="SELECT * FROM experiments ORDER BY campaign, id"):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_terminal_summary(terminalreporter):
    """Lists the tests in the Test Anything Protocol, for tests/summarise."""
    marks = {"passed": "ok {} {}", "skipped": "ok {} {} # skip"}
    outcomes = ["passed", "skipped", "failed", "error"]
    reports = [report for outcome in outcomes for report in terminalreporter.stats.get(outcome, [])]
    for number, report in enumerate(reports, 1):
        line = marks.get(report.outcome, "not ok {} {}")
        terminalreporter.write_line(line.format(number, report.nodeid))
