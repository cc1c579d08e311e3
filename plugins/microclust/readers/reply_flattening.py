"""Extracts comments from parsed JSON: nested fields, nested replies and API envelopes."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import batched, chain, islice
from typing import Any, NamedTuple

import polars as pl

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_aliases import COLUMN_ROLES, Role, rank_candidates
from microclust.readers.column_mapping import (
    SAMPLE_ROWS,
    find_column,
    get_column_overrides,
    map_columns,
)
from microclust.readers.source import RecordStream
from microclust.settings import ReaderSettings

# Numbers keep their digits, and a string may contain a raw tab.
JSON_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
REPLIES_KEY = re.compile("repl(?:y|ies)|comment|child|回复|评论", re.IGNORECASE)
COMMENT_LIST_KEYS = {"comments", "texts", "评论"}
ID_LIKE_KEY = re.compile(r"\d|.{16}")
STATUS_KEYS = {"message", "msg"}
CONTAINER_TYPES = {dict, list}
NESTING_ERROR = f"The JSON is nested deeper than the limit of {limits.MAX_NESTING_DEPTH} levels"
SURROGATE = re.compile("[\ud800-\udfff]")
BATCH_SCHEMA = pl.Schema(
    {"position": pl.Int64} | dict.fromkeys((*COLUMN_ROLES, "reason"), pl.String)
)
BATCH_RECORDS = 10_000


class Envelope(dict[str, Any]):
    """An object that only wraps lists, and so is never a record itself."""


class JsonRecord(NamedTuple):
    fields: dict[str, Any]
    """Each value by its path, such as `user.id`."""
    columns: dict[Role, str]
    """The roles that this record's own keys suggest."""
    inherited_post: Any = None
    reason: str | None = None
    """Why the record is rejected."""


def make_rejected_record(excerpt: str, reason: str) -> JsonRecord:
    return JsonRecord({"text": excerpt[:1000]}, {"text": "text"}, reason=reason)


class JsonCommentExtractor:
    """Finds the comments in the JSON values of one file, and maps their keys to roles."""

    def __init__(self, settings: ReaderSettings) -> None:
        self.settings = settings
        self.column_names: list[str] = []
        self.columns: dict[Role, str] = {}
        self._overrides = get_column_overrides(settings)
        self._match_roles = lru_cache(maxsize=1024)(self._match_roles_uncached)

    def extract_records(self, value: Any, post: Any = None, depth: int = 0) -> list[JsonRecord]:
        """Return a record and then its replies, or the records in a list or an envelope."""
        if depth > limits.MAX_NESTING_DEPTH:
            raise MicroclustError(f"{NESTING_ERROR}.")
        if isinstance(value, list):
            return [each for item in value for each in self.extract_records(item, post, depth + 1)]
        if isinstance(value, str | None):
            name = self._overrides.get("text", "text")
            return [JsonRecord({name: value}, {"text": name}, post)]
        if not isinstance(value, dict):
            return [make_rejected_record(json.dumps(value), "The record is not a JSON object")]
        fields, lists = _flatten_object(value, depth)
        columns = self._match_roles(tuple(fields))
        if "text" not in columns and (objects := self._unpack_keyed_records(value)):
            return self.extract_records(objects, post, depth)
        if not lists and not isinstance(value, Envelope):
            return [JsonRecord(fields, columns, post)]

        # An envelope has no text of its own, or only a status such as "message": "ok".
        has_text = "text" in columns and columns["text"] not in STATUS_KEYS
        is_comment = has_text or {"id", "text"} <= columns.keys() or "author" in columns
        nested_records = []
        for path, items in lists.items():
            list_post = self._get_post(fields, path) or post
            records = self.extract_records(items, list_post, depth + 1 + path.count("."))
            if _is_comment_list(records, path, items, is_comment):
                nested_records += records
        if is_comment or not (nested_records or isinstance(value, Envelope)):
            object_lists = [items for items in lists.values() if isinstance(items[0], dict)]
            if object_lists and not columns:
                return self.extract_records(max(object_lists, key=len), post, depth + 1)
            return [JsonRecord(fields | lists, columns, post), *nested_records]
        return nested_records

    def get_post(self, parent: dict[str, Any], list_path: str) -> Any:
        """Return the post that the comments at `list_path` inherit from `parent`, if any."""
        return self._get_post(_flatten_object(parent, 0)[0], list_path)

    def _get_post(self, fields: dict[str, Any], list_path: str) -> Any:
        columns = self._match_roles(tuple(fields))
        # An object that has comments but no text, such as a video, is itself the post.
        is_post = list_path.lower() in COMMENT_LIST_KEYS and "text" not in columns
        own_id = fields.get(columns.get("id", "")) if is_post else None
        return fields.get(columns.get("post", "")) or own_id

    def infer_columns(self, records: Iterable[JsonRecord]) -> None:
        """Set `column_names` and `columns` from a sample of the file's records."""
        sample = [record.fields for record in records if not record.reason]
        names = list(dict.fromkeys(chain.from_iterable(sample)))[: limits.MAX_COLUMNS]
        self.column_names = names
        if not sample:
            return
        # Replies may use other keys than the first comment, which is not an ambiguity.
        first = next((each for each in sample if "text" in self._match_roles(tuple(each))), {})
        reply_names = {
            name
            for role in self._match_roles(tuple(first))
            for name in rank_candidates(names, role)
        }
        reply_names -= {*first, *(find_column(names, name) for name in self._overrides.values())}
        samples = {
            name: [_to_string(fields.get(name)) for fields in sample]
            for name in names
            if name not in reply_names
        }
        self.columns |= map_columns(samples, self.settings)

    def make_batch(self, records: Iterable[tuple[int, JsonRecord]]) -> pl.DataFrame:
        """Convert pairs of a position and a record to a frame of BATCH_SCHEMA."""
        rows = [(position, *self._make_row(record)) for position, record in records]
        try:
            return _make_frame(rows)
        except UnicodeEncodeError, TypeError:
            return _make_frame([tuple(map(_replace_surrogates, row)) for row in rows])

    def make_stream(self, format_name: str, records: Iterator[JsonRecord]) -> RecordStream:
        sample = list(islice(records, SAMPLE_ROWS))
        self.infer_columns(sample)
        numbered = enumerate(chain(sample, records), 1)
        batches = map(self.make_batch, batched(numbered, BATCH_RECORDS, strict=False))
        return RecordStream(format_name, self.column_names, self.columns, "record", batches)

    def _unpack_keyed_records(self, value: dict[str, Any]) -> list[dict[str, Any]]:
        """Return the records in an object of columns, as pandas writes, or of records by id."""
        if len(value) == 0 or any(type(member) is not dict for member in value.values()):
            return []
        if text_name := self._match_roles(tuple(value)).get("text"):
            if all(key.isdecimal() for key in value[text_name]):
                return [{name: value[name].get(key) for name in value} for key in value[text_name]]
        elif all(
            ID_LIKE_KEY.search(key) and "text" in self._match_roles(tuple(member))
            for key, member in value.items()
        ):
            return [
                member if "id" in self._match_roles(tuple(member)) else {"id": key} | member
                for key, member in value.items()
            ]
        return []

    def _make_row(self, record: JsonRecord) -> list[str | None]:
        fields, own_columns, inherited_post, reason = record
        values = {
            role: fields[name]
            if (name := self.columns.get(role)) in fields
            else fields.get(own_columns.get(role, ""))
            for role in COLUMN_ROLES
        }
        values["post"] = values["post"] or inherited_post
        if "id" not in self.columns and own_columns.get("id") in self.column_names:
            values["id"] = None  # `map_columns` saw this key and found that it is not an id.
        if type(values["text"]) is not str and self._has_nested_text(fields):
            values["text"] = json.dumps(fields, ensure_ascii=False, default=str)
            reason = "The text is a JSON list or object"
        row = (*values.values(), reason)
        return [cell if cell is None or type(cell) is str else _to_string(cell) for cell in row]

    def _has_nested_text(self, fields: dict[str, Any]) -> bool:
        name = self.columns.get("text", "text")
        if name in fields:
            return isinstance(fields[name], list)
        return any(path.startswith(f"{name}.") for path in fields)

    def _match_roles_uncached(self, names: tuple[str, ...]) -> dict[Role, str]:
        matches = {
            role: find_column(names, self._overrides[role])
            if role in self._overrides
            else next(iter(rank_candidates(names, role)), None)
            for role in COLUMN_ROLES
        }
        return {role: name for role, name in matches.items() if name}


def _flatten_object(
    value: dict[str, Any], depth: int
) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """Return the scalars and the non-empty lists in `value`, each by its path."""
    if depth > limits.MAX_NESTING_DEPTH:
        raise MicroclustError(f"{NESTING_ERROR}.")
    if CONTAINER_TYPES.isdisjoint(map(type, value.values())):
        return value, {}
    fields, lists = {}, {}
    for key, member in value.items():
        if type(member) is dict:
            inner_fields, inner_lists = _flatten_object(member, depth + 1)
            fields.update({f"{key}.{path}": inner for path, inner in inner_fields.items()})
            lists.update({f"{key}.{path}": inner for path, inner in inner_lists.items()})
        elif type(member) is not list:
            fields[key] = member
        elif member:
            lists[key] = member
    return fields, lists


def _is_comment_list(
    records: list[JsonRecord], path: str, items: list[Any], is_inside_comment: bool
) -> bool:
    """Whether a list holds comments, rather than labels, images, errors or the ids of replies."""
    if not any(isinstance(item, dict) for item in items):
        return path.rpartition(".")[2].lower() in COMMENT_LIST_KEYS and not is_inside_comment
    mappings = [record.columns for record in records if "text" in record.columns]
    if REPLIES_KEY.search(path):
        return bool(mappings)
    if is_inside_comment:
        return any(len(columns) > 2 for columns in mappings)
    return any(len(columns) > 1 or columns["text"] not in STATUS_KEYS for columns in mappings)


def _to_string(value: Any) -> str | None:
    if value is None or isinstance(value, list):
        return None
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _replace_surrogates(value: Any) -> Any:
    return SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _make_frame(rows: list[tuple[Any, ...]]) -> pl.DataFrame:
    return pl.DataFrame(list(zip(*rows, strict=True)), BATCH_SCHEMA, orient="col")
