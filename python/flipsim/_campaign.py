"""Runs and estimates campaigns."""

import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, Unpack

from flipsim import _core
from flipsim._arguments import Call, Path
from flipsim._environment import is_environment
from flipsim._option_types import CampaignOptions
from flipsim._results import Results


class Progress(NamedTuple):
    """How far a campaign has got. `outcomes` counts the faults that are done and not resumed."""

    campaign: str
    number: int
    campaigns: int
    planned: int
    resumed: int
    done: int
    seconds_left: float | None
    outcomes: dict[str, int]


class Estimate(NamedTuple):
    """A campaign's faults, and roughly its time on this machine and the size of its database."""

    faults: int
    seconds: float
    bytes: int


class _Bar:
    """Appears only for a campaign that takes a while, and only where someone can see it."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            self._bar = tqdm(
                initial=progress.resumed, unit=" faults", unit_scale=True, delay=0.5, leave=False
            )
        self._bar.total = progress.planned
        self._bar.set_description(progress.campaign, refresh=False)
        self._bar.set_postfix(VF=progress.outcomes["VF"], refresh=False)
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class _Watch:
    def __init__(self, show: Callable[[Progress], object] | None) -> None:
        self._show = show
        self._has_begun = self._is_stopping = False

    def advance(self, name: bytes, number: int, *facts: Any) -> bool:
        self._has_begun = True
        campaigns, planned, resumed, done, left, outcomes = facts
        if self._show and not self._is_stopping:
            counts = campaigns, planned, resumed, done
            progress = Progress(
                os.fsdecode(name), number + 1, *counts, left if left >= 0 else None, outcomes
            )
            if self._show(progress) is False:
                return False
        return not self._is_stopping

    def stop(self) -> bool:
        """Before the first report there is nothing to store, and so nothing to wait for."""
        self._is_stopping = True
        return self._has_begun


def _call_for(options: CampaignOptions) -> Call:
    call = Call("campaign", options)
    # More threads would only wait for each other at the GIL.
    if options.get("jobs") is None and any(map(is_environment, call.environments)):
        call.options.set("jobs", b"1")
    return call


def _has_viewer() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def campaign(
    program: Path,
    /,
    *,
    progress: bool | Callable[[Progress], object] | None = None,
    **options: Unpack[CampaignOptions],
) -> Results:
    """Injects every fault, or a sample, and stores the outcomes in the database `db`.

    `program` may also be a campaign file or "DATABASE:CAMPAIGN". `progress` switches the bar on or
    off, or is a function that is called several times a second and may return False to stop. After
    that, Ctrl-C or an exception in a callback, the same call resumes the campaign.
    """
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress takes True, False or a function, and not {progress!r}")
    call, path, bar = _call_for(options), os.fsencode(program), _Bar()
    has_bar = _has_viewer() if progress is None else progress is True
    watch = _Watch(progress if callable(progress) else bar if has_bar else None)
    try:
        stored = call.wait(lambda: _core.campaign(path, call.options, watch.advance), watch.stop)
    finally:
        bar.close()
    names = [os.fsdecode(name) for _, name in stored]
    results = Results(os.fsdecode(stored[0][0]), names)
    results._environments = call.environments
    return results


def estimate(program: Path, /, **options: Unpack[CampaignOptions]) -> Estimate:
    """Counts the faults of a campaign and tries a few, without storing anything."""
    call, path = _call_for(options), os.fsencode(program)
    return Estimate(*call.wait(lambda: _core.estimate(path, call.options)))
