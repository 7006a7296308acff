"""Campaigns, their options and their results."""

import html
import itertools
import json
import locale
import os
import re
import signal
import subprocess
import threading
import typing
from pathlib import Path

import pytest
from conftest import CONTROLLER, CRC32, LOOP, LOOP_FLAGS, TOP, WORKLOADS, command, rows

import flipsim
from flipsim import _option_types

SHA1 = WORKLOADS / "mpc565/sha1.elf"
# It takes many chunks, so that it can be stopped halfway.
SLOW = {"samples": 600, "engine": "reference", "jobs": 2}


def as_rows(frame):
    cells = frame.astype(object).where(frame.notna(), None)
    return list(cells.itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("program", "options", "flags"),
    [
        (CRC32, {"in_": "crc32", "during": "300..500"}, "--in crc32 --during 300..500"),
        (SHA1, {"samples": 900, "sampling": "weight"}, "--samples 900 --sampling weight"),
        (
            CRC32,
            {"samples": 500, "trigger": "time", "bits": 2},
            "--samples 500 --trigger time --bits 2",
        ),
        (
            WORKLOADS / "de0-nano/quicksort-O2.elf",
            {"samples": 500, "targets": ["mem", "code"], "protect": {"ram": "secded"}},
            "--samples 500 --targets mem --targets code --protect ram=secded",
        ),
    ],
)
def test_the_frame_is_the_view_of_the_commands_database(program, options, flags):
    command("campaign", program, *flags.split(), "--db", "command.db")
    frame = flipsim.campaign(program, db="python.db", **options).experiments()
    assert len(frame) >= 500
    assert as_rows(frame) == rows("command.db")
    assert list(frame.sort_values("location").location) == sorted(frame.location)
    assert list(frame) == [row[1] for row in rows("command.db", "PRAGMA table_info(experiments)")]


def test_a_campaign_file_gives_its_own_campaigns_of_the_database():
    flipsim.campaign(CRC32, name="other", samples=10, db="all.db")
    Path("two.yaml").write_text(f"program: {CRC32}\nsamples: 50\nmatrix:\n  seed: [1, 2]\n")
    result = flipsim.campaign("two.yaml", db="all.db")
    assert result.campaigns == ("two-seed1", "two-seed2")
    assert as_rows(result.experiments(["id", "campaign"])) == rows(
        "all.db", "SELECT id, campaign FROM experiments WHERE campaign != 'other' ORDER BY 2, 1"
    )
    assert flipsim.Results("all.db").campaigns == ("other", "two-seed1", "two-seed2")
    with pytest.raises(ValueError, match="no column 'colour'"):
        result.experiments("colour")


def test_reports_and_single_faults_are_those_of_the_command():
    result = flipsim.campaign(CRC32, samples=300, db="r.db")
    ranking = json.loads(command("report", "r.db", "--by", "line", "--format", "json"))
    assert as_rows(result.ranking("line")) == [tuple(row.values()) for row in ranking]
    assert str(result) == command("report", result.db)
    page = re.fullmatch(r'<iframe [^>]* srcdoc="([^"<]*)"></iframe>', result._repr_html_())
    assert html.unescape(page[1]) == command("report", result.db, "--html", "-")
    assert str(result.replay(17)) == command("replay", "r.db", 17)
    fault = flipsim.inject(CRC32, at=100, flip="pc:30")
    flags = ["--at", 100, "--flip", "pc:30", "--format", "json"]
    assert fault == json.loads(command("inject", CRC32, *flags))
    with pytest.raises(flipsim.Error, match="above 1%"):
        result.report(fail_above="1%")


def test_an_estimate_counts_the_faults_and_stores_nothing():
    Path("list.csv").write_text("time,location,bit\n100,r3,1\n200,r3,2\n")
    assert flipsim.estimate(CRC32, from_="list.csv").faults == 2
    assert flipsim.estimate(CRC32, samples=7).faults == 7
    estimate = flipsim.estimate(CRC32, in_="crc32", db="r.db")
    assert os.listdir() == ["list.csv"]
    command("campaign", CRC32, "--in", "crc32", "--db", "r.db")
    assert [(estimate.faults,)] == rows("r.db", "SELECT faults FROM campaigns")
    assert estimate.seconds > 0


def test_progress_ends_with_the_outcomes_of_the_database():
    seen = []
    flipsim.campaign(CRC32, samples=400, db="r.db", progress=seen.append)
    assert seen[-1][:6] == ("crc32", 1, 1, 400, 0, 400)
    counts = rows("r.db", "SELECT outcome, count(*) FROM experiments GROUP BY 1")
    assert {name: count for name, count in seen[-1].outcomes.items() if count} == dict(counts)


def test_the_bar_runs():
    assert len(flipsim.campaign(CRC32, samples=40, db="r.db", progress=True).experiments()) == 40


def give_up(calls):
    raise ZeroDivisionError


def press_ctrl_c(calls):
    if calls == 0:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    threading.Event().wait(0.1)  # The main thread has to notice before the campaign ends.


@pytest.mark.parametrize(
    ("stop", "raised"),
    [(bool, flipsim.Stopped), (give_up, ZeroDivisionError), (press_ctrl_c, KeyboardInterrupt)],
)
def test_a_stopped_campaign_resumes(stop, raised):
    calls = itertools.count()
    with pytest.raises(raised):
        flipsim.campaign(
            CRC32, db="r.db", progress=lambda now: not now.done or stop(next(calls)), **SLOW
        )
    stored = len(flipsim.Results("r.db").experiments())
    assert 0 < stored < 600
    seen = []
    flipsim.campaign(CRC32, db="r.db", progress=seen.append, **SLOW)
    assert seen[0].resumed == stored
    command("campaign", CRC32, "--samples", 600, "--db", "command.db")
    assert rows("r.db") == rows("command.db")


@pytest.mark.parametrize(
    ("options", "option", "message"),
    [
        ({"samples": 0}, "samples", "give a whole number"),
        ({"not_in": "nowhere"}, "not_in", "`not_in` nowhere: "),
        ({"from_": "none.csv"}, "from_", "none.csv"),
        ({"db": None}, "db", "where the results go"),
    ],
)
def test_an_error_names_its_keyword(options, option, message):
    with pytest.raises(flipsim.InputError, match=message) as caught:
        flipsim.campaign(CRC32, **{"db": "r.db", **options})
    assert caught.value.option == option
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample": 1}, "did you mean samples"),
        ({"samples": [1, 2]}, "samples takes"),
        ({"samples": True}, "samples takes"),
        ({"output": object()}, "output takes"),
        ({"lockstep": "no"}, "True or False"),
        ({"progress": 3}, "progress takes"),
    ],
)
def test_a_wrong_argument_is_a_type_error(options, message):
    with pytest.raises(TypeError, match=message):
        flipsim.campaign(CRC32, db="r.db", **options)


@pytest.mark.parametrize("name", ["run", "inject", "campaign", "report", "replay"])
def test_each_flag_is_a_typed_keyword(name):
    only_in_command = {"help", "gdb", "wait", "slurm", "sbatch", "explain"}
    only_in_command |= {"remote", "reset", "console", "crash", "hang"}
    only_in_command |= {"format"} if name == "run" else set()
    flags = set(re.findall(r"^ {1,6}--([a-z-]+)", command(name, "--help"), re.M))
    assert {option.flag for option in flipsim.options(name).values()} == flags - only_in_command
    types = typing.get_type_hints(getattr(_option_types, f"{name.title()}Options"))
    assert types.keys() == flipsim.options(name).keys()


def test_a_boards_warning_is_a_python_warning():
    with pytest.warns(flipsim.FlipsimWarning, match="never"):
        flipsim.campaign(CRC32, log="0x305000:uint16", samples=5, db="r.db")


@pytest.mark.parametrize("page", ["guides/using-python-and-c.md", "reference/library.md"])
def test_the_manuals_examples_run(page):
    Path("workloads").symlink_to(WORKLOADS)
    examples = re.findall(r"^```python\n(.*?)^```", (TOP / "docs" / page).read_text(), re.M | re.S)
    assert examples
    exec("\n".join(examples), {"__name__": "example"})


def test_a_decimal_comma_changes_no_result(monkeypatch, tmp_path):
    (tmp_path / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    # Its status is 1, as the other categories are missing.
    subprocess.run(["localedef", "-c", "-i", "./source", "./comma"], capture_output=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    motor = "motor:load=800.5"
    flags = ["--environment", motor, "--samples", 100, "--db", "c.db"]
    command("campaign", CONTROLLER, *LOOP_FLAGS, *flags)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        result = flipsim.campaign(CONTROLLER, **LOOP, environment=motor, samples=100, db="py.db")
        assert result.report(format="csv") == command("report", "py.db", "--format", "csv")
        assert locale.str(0.5) == "0,5"
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
    assert rows("py.db") == rows("c.db")
