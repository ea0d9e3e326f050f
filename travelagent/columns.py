"""A long list of similar JSON values, written column by column so that nothing is repeated.

A column is one of:

- a list of plain values;
- `{"distinct": column, "picks": [...]}`, where each pick is a position among the distinct values;
- `{"same": value, "count": n}`;
- `{"names": column, "fields": {name: column}}` for objects, where `names` lists each object's
  fields, and a field's column has a value for each object that has the field;
- `{"lengths": column, "items": column}` for lists, which are laid end to end.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Any

from pydantic_core import to_json


def pack(values: Sequence[Any]) -> Any:
    positions: dict[bytes, int] = {}
    picks = [positions.setdefault(to_json(value), len(positions)) for value in values]
    if len(positions) == len(values):
        return _split(values)
    if len(positions) == 1:
        return {"same": values[0], "count": len(values)}
    distinct = dict(zip(picks, values, strict=True))
    return {"distinct": _split(list(distinct.values())), "picks": picks}


def unpack(column: Any) -> list[Any]:
    """Equal values come back as one object, so they must not be changed."""
    match column:
        case list():
            return column
        case {"same": value, "count": int(count)}:
            return [value] * count
        case {"distinct": distinct, "picks": picks}:
            values = unpack(distinct)
            return [values[pick] for pick in picks]
        case {"names": names, "fields": dict(fields)}:
            columns = {name: unpack(field)[::-1] for name, field in fields.items()}
            return [{name: columns[name].pop() for name in own} for own in unpack(names)]
        case {"lengths": lengths, "items": items}:
            remaining = iter(unpack(items))
            return [list(islice(remaining, length)) for length in unpack(lengths)]
    raise ValueError("This is not a column.")


def _split(values: Sequence[Any]) -> Any:
    if len(values) > 1 and all(isinstance(value, dict) for value in values):
        fields = defaultdict(list)
        for value in values:
            for name, field in value.items():
                fields[name].append(field)
        return {
            "names": pack([list(value) for value in values]),
            "fields": {name: pack(field) for name, field in fields.items()},
        }
    if len(values) > 1 and all(isinstance(value, list) for value in values):
        items = [item for value in values for item in value]
        return {"lengths": pack([len(value) for value in values]), "items": pack(items)}
    return list(values)
