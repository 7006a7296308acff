"""Stored campaigns, as pandas frames and as reports."""

from __future__ import annotations

import html
import json
import operator
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from flipsim import _core
from flipsim._arguments import Call, Path
from flipsim._experiment import Experiment
from flipsim._option_types import Environments, ReportOptions

# Importing pandas takes longer than many campaigns do, so that waits for the first frame.
if TYPE_CHECKING:
    import pandas

NULLABLE = {"latency", "latency_cycles", "blame", "line"}
OUTCOMES = ["NI", "VF", "CSW", "DSW", "DHW", "TO"]


def _as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _column(name: str, values: Any, texts: list[str] | None) -> Any:
    import numpy
    import pandas

    if texts is None:
        return pandas.arrays.IntegerArray(values, values < 0) if name in NULLABLE else values
    # pandas sorts in the order of the categories. NULL is -1, and so takes the last code.
    categories = pandas.Index(OUTCOMES if name == "outcome" else sorted(texts), dtype=object)
    codes = numpy.append(categories.get_indexer(texts), -1)
    narrow = codes.astype(numpy.min_scalar_type(-1 - len(categories)))
    return pandas.Categorical.from_codes(narrow[values], categories)


class Results:
    """Some campaigns of a database: those with these names or globs, or else all.

    It keeps no file open, and never writes. A notebook shows it as the HTML report.
    """

    def __init__(self, db: Path, campaign: str | Iterable[str] = ()) -> None:
        patterns = tuple(map(os.fsencode, _as_list(campaign)))
        stored = _core.campaigns(os.fsencode(db), patterns)
        self.db = os.path.abspath(db)
        self.campaigns = tuple(os.fsdecode(name) for _, name in stored)
        self._environments: list[object] = []

    def experiments(self, columns: str | Iterable[str] | None = None) -> pandas.DataFrame:
        """The rows of the SQL view `experiments`, with all its columns or with those named."""
        import numpy
        import pandas

        wanted = None if columns is None else _as_list(columns)
        known: list[str] = []
        arrays: dict[str, tuple[Any, list[str] | None]] = {}

        def allocate(name: str, rows: int, texts: list[str] | None) -> object:
            known.append(name)
            if wanted is not None and name not in wanted:
                return None
            arrays[name] = numpy.empty(rows, numpy.int64 if texts is None else numpy.int32), texts
            return arrays[name][0]

        names = tuple(map(os.fsencode, self.campaigns))
        count = _core.experiments(os.fsencode(self.db), names, allocate)
        frame = {}
        for name in known if wanted is None else wanted:
            if name not in known:
                raise ValueError(f"there is no column {name!r}; choose from {', '.join(known)}")
            values, texts = arrays[name]
            frame[name] = _column(name, values[:count], texts)
        return pandas.DataFrame(frame, copy=False)

    def _report(self, options: Mapping[str, object]) -> str:
        return Call("report", {"campaign": self.campaigns, **options}).output(self.db)

    def _frame(self, options: Mapping[str, object]) -> pandas.DataFrame:
        import pandas

        records = json.loads(self._report({**options, "format": "json"}))
        frame = pandas.DataFrame(records)
        # pandas would make floats of ids and counts wherever one is missing.
        for name in frame:
            values = [record.get(name) for record in records]
            if set(map(type, values)) == {int, type(None)}:
                frame[name] = pandas.array(values, dtype="Int64")
        return frame

    def report(self, **options: Unpack[ReportOptions]) -> str:
        """What `flipsim report` prints. A gate that fails raises Error."""
        return self._report(options)

    def frame(self, **options: Unpack[ReportOptions]) -> pandas.DataFrame:
        """The same as a frame: by default the outcomes, or as `table`, `by` or `pool` say."""
        return self._frame(options)

    def ranking(self, by: str, top: int | None = None) -> pandas.DataFrame:
        """The weak spots by function, line, variable, register, instruction, bit or exception."""
        return self._frame({"by": by, "top": top})

    def html(self) -> str:
        """The report as one page."""
        return self._report({"html": "-"})

    def replay(
        self, id: int, *, campaign: str | None = None, environment: Environments | None = None
    ) -> Experiment:
        """Runs a stored fault again. Unless campaign() gave these results, name any environment."""
        number = operator.index(id)
        options = {
            "campaign": self.campaigns if campaign is None else campaign,
            "environment": self._environments if environment is None else environment,
        }
        return Experiment(
            lambda style: Call("replay", {**options, "format": style}).output(self.db, number)
        )

    def __repr__(self) -> str:
        return f"flipsim.Results({self.db!r}, {list(self.campaigns)!r})"

    def __str__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="flipsim report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 48em; border: 0" srcdoc="{html.escape(self.html())}">'
            "</iframe>"
        )
