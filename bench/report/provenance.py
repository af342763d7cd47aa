"""The cells' records for the page, with what they have in common given once."""

from typing import Any

from bench.report.section import Section

Record = dict[str, Any]


def provenance_blocks(section: Section) -> list[tuple[str, Record]]:
    """Only cells with results are shown, so no error's text reaches the page."""
    records = {
        cell.name: {**cell.recorded, "finished": cell.run["finished"], "versions": cell.run["versions"]}
        for cell in section.results.cells
    }
    common = _common(list(records.values()))
    blocks = [("Every cell", common), *((name, _without(record, common)) for name, record in records.items())]
    return [(title, record) for title, record in blocks if record]


def _common(records: list[Record]) -> Record:
    common = {}
    for key, first in records[0].items():
        values = [record[key] for record in records if key in record]
        if values == [first] * len(records):
            common[key] = first
        elif [type(value) for value in values] == [dict] * len(records) and (inner := _common(values)):
            common[key] = inner
    return common


def _without(record: Record, common: Record) -> Record:
    return {
        key: _without(value, common[key]) if key in common else value
        for key, value in record.items()
        if key not in common or value != common[key]
    }
