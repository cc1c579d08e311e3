"""Maps columns to roles by their names and first values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl

from microclust.errors import MicroclustError
from microclust.readers.column_aliases import (
    ALIASES,
    AMBIGUOUS_ID_NAMES,
    COLUMN_ROLES,
    PROFILE_ALIASES,
    Role,
    infer_column_role,
    is_utc_column,
    normalize_column_name,
    rank_candidates,
)
from microclust.readers.timestamps import parse_timestamps
from microclust.settings import ReaderSettings

type Samples = Mapping[str, Sequence[Any]]
"""The first values of each column."""

SAMPLE_ROWS = 200
MAX_LISTED_COLUMNS = 15
UTC_OFFSET = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)")
PANDAS_INDEX_NAMES = {"1", "Unnamed: 0", "__index_level_0__"}


def get_column_overrides(settings: ReaderSettings) -> dict[Role, str]:
    """Return the columns that the settings name explicitly."""
    return {role: name for role in COLUMN_ROLES if (name := getattr(settings, f"{role}_column"))}


def find_column(names: Iterable[str], requested_name: str) -> str | None:
    """Return the name that equals `requested_name`, exactly or after normalization."""
    normalized_name = normalize_column_name(requested_name)
    matches = [name for name in names if normalize_column_name(name) == normalized_name]
    return requested_name if requested_name in matches else next(iter(matches), None)


def map_columns(samples: Samples, settings: ReaderSettings) -> dict[Role, str]:
    """Return the column for the text, and for each other role that has one."""
    columns = {
        role: _resolve_override(samples, role, name)
        for role, name in get_column_overrides(settings).items()
    }
    short_names = dict(zip(samples, strip_table_name(list(samples)), strict=True))
    full_names = {short_name: name for name, short_name in short_names.items()}
    inferred = _infer_columns(
        {short_names[name]: values for name, values in samples.items()},
        {role: short_names[name] for role, name in columns.items()},
        settings.timezone,
    )
    return {role: full_names[inferred[role]] for role in COLUMN_ROLES if role in inferred}


def _infer_columns(samples: Samples, columns: dict[Role, str], timezone: str) -> dict[Role, str]:
    """Complete `columns`, which holds the overrides."""
    unused = {
        name: _to_nonblank_strings(values)
        for name, values in samples.items()
        if name not in columns.values()
    }
    if "text" not in columns:
        columns["text"] = _choose_text_column(unused)
        del unused[columns["text"]]
    if "time" not in columns and (names := list(rank_candidates(unused, "time"))):
        columns["time"] = _choose_time_column(names, samples, timezone)
    # The id and the post come last, since the other roles decide which of the two a column is.
    for role in ALIASES:
        if role not in (*columns, "id", "post") and (names := list(rank_candidates(unused, role))):
            columns[role] = _choose_populated_column(names, unused)

    id_names, post_names = _find_id_and_post_candidates(samples, unused, columns)
    if id_names:
        columns.setdefault("id", _choose_populated_column(id_names, unused))
    if post_names := [name for name in post_names if name != columns.get("id")]:
        columns.setdefault("post", _choose_populated_column(post_names, unused))
    for role in PROFILE_ALIASES:
        if names := [
            name for name in rank_candidates(samples, role) if name not in columns.values()
        ]:
            columns.setdefault(role, names[0])
    return columns


def _find_id_and_post_candidates(
    samples: Samples, unused: Samples, columns: Mapping[Role, str]
) -> tuple[list[str], list[str]]:
    id_names, post_names = (list(rank_candidates(unused, role)) for role in ("id", "post"))
    normalized = {name: normalize_column_name(name) for name in unused}
    # Forums call a comment a post, and a post a thread.
    if not id_names and any(normalized[name].startswith("thread") for name in post_names):
        id_names = [name for name in post_names if normalized[name] in ("postid", "postkey")]
    shared_names = [
        name
        for name in id_names
        if normalized[name] in AMBIGUOUS_ID_NAMES and _is_shared_by_comments(samples, name, columns)
    ]
    id_names = [name for name in id_names if name not in shared_names]
    post_names = post_names or [name for name in shared_names if normalized[name] != "pid"]
    # `url` is the page in Waline and Valine, as a path. Elsewhere it is the author's site.
    post_names = post_names or [
        name
        for name, values in unused.items()
        if normalized[name] in ("url", "path") and values and all(v[0] == "/" for v in values)
    ]
    # pandas writes its index without a name. It holds either ids or row numbers.
    if not id_names and any(map(infer_column_role, samples)):
        id_names = [
            name
            for name in PANDAS_INDEX_NAMES & unused.keys()
            if not all(value.isdecimal() and len(value) < 8 for value in unused[name])
        ]
    return id_names, post_names


def strip_table_name(names: Sequence[str]) -> Sequence[str]:
    """Hive qualifies every name, as in `comments.content`."""
    table_names = {name.partition(".")[0] for name in names}
    if len(names) > 1 and len(table_names) == 1 and all("." in name for name in names):
        return [name.partition(".")[2] for name in names]
    return names


def _to_nonblank_strings(values: Sequence[Any]) -> list[str]:
    return [str(value) for value in values if value is not None and str(value).strip()]


def _resolve_override(samples: Samples, role: Role, requested_name: str) -> str:
    if name := find_column(samples, requested_name):
        return name
    if requested_name.isdecimal() and 1 <= int(requested_name) <= len(samples):
        return list(samples)[int(requested_name) - 1]
    raise MicroclustError(
        f"There is no column {requested_name!r} for {role}_column.{_format_candidates(samples)}"
    )


def _choose_text_column(samples: Samples) -> str:
    ranks = rank_candidates(samples, "text")
    non_numeric_ranks = {
        name: rank
        for name, rank in ranks.items()
        if not all(value.replace(".", "").isdecimal() for value in samples[name])
    }
    # A numeric column with a name of the last rank, such as "comments", is a count.
    last_rank = len(ALIASES["text"]) - 1
    ranks = non_numeric_ranks or {name: rank for name, rank in ranks.items() if rank < last_rank}
    best_names = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    if best_names and all(samples[name] == samples[best_names[0]] for name in best_names):
        return best_names[0]
    if len(samples) == 1 and not infer_column_role(only_name := next(iter(samples))):
        return only_name
    raise MicroclustError(
        "Cannot infer which column holds the comments. Pass its name or number in "
        f"--text-column (the Param text_column).{_format_candidates(samples, best_names)}"
    )


def _choose_time_column(names: Sequence[str], samples: Samples, timezone: str) -> str:
    """Choose the first column that parses, or a duplicate of it that states its time zone."""
    if len(names) == 1:
        return names[0]
    times = {
        name: parse_timestamps(
            pl.Series([str(value) for value in samples[name]], dtype=pl.String),
            "UTC" if is_utc_column(name) else timezone,
        )
        for name in names
    }
    max_count = max(column.count() for column in times.values())
    parsable_names = [name for name in names if 2 * times[name].count() >= max_count]
    for name in parsable_names:
        has_zone = is_utc_column(name) or any(UTC_OFFSET.search(str(v)) for v in samples[name])
        minutes = (times[name] - times[parsable_names[0]]).dt.total_minutes().drop_nulls()
        # Zones differ by whole quarters of an hour, and by less than a day.
        if has_zone and len(minutes) and ((minutes % 15 == 0) & (minutes.abs() < 24 * 60)).all():
            return name
    return parsable_names[0]


def _choose_populated_column(names: Sequence[str], samples: Samples) -> str:
    """Choose the first column that is not mostly empty, as a user id is if guests have 0."""
    counts = {name: sum(value not in ("0", "-1") for value in samples[name]) for name in names}
    return next(name for name in names if 2 * counts[name] >= max(counts.values()))


def _is_shared_by_comments(samples: Samples, name: str, columns: Mapping[Role, str]) -> bool:
    """Whether different comments have the same value in the column `name`."""
    others = [samples[columns[role]] for role in ("text", "author", "time") if role in columns]
    comments = {tuple(map(str, row)) for row in zip(samples[name], *others, strict=False)}
    return len({row[0] for row in comments}) < 0.8 * len(comments)


def _format_candidates(samples: Samples, names: Sequence[str] = ()) -> str:
    """List columns with their first values, those with the longest values first."""
    values = {name: _to_nonblank_strings(samples[name]) for name in names or samples}
    lines = [
        f"  {name[:60]!r}: {', '.join(repr(value[:30]) for value in values[name][:3]) or 'empty'}"
        for name in sorted(values, key=lambda name: -sum(map(len, values[name])))
    ]
    return "\n".join([" The candidates:", *lines[:MAX_LISTED_COLUMNS]])
