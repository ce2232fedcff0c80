"""Rewriting a JSON file that holds a list of entries."""

import json
from collections.abc import Sequence

from ..model.text.removals import json_of, list_in


def with_records(data: bytes | None, records: Sequence[object]) -> bytes:
    """The file with these in its list. Merging it into the real one keeps the others' bytes."""
    whole = json_of(data)
    if (items := list_in(whole)) is not None:
        items[:] = records
    return json.dumps(whole, indent=2, ensure_ascii=False).encode("utf-8", "backslashreplace")
