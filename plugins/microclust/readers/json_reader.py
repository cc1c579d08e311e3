"""JSON documents. The `json` module parses a small file whole, and ijson streams a large one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import ijson

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.decoding import TextFile
from microclust.readers.reply_flattening import (
    JSON_DECODER,
    NESTING_ERROR,
    Envelope,
    JsonCommentExtractor,
    JsonRecord,
)
from microclust.readers.source import RecordStream, make_truncation_error
from microclust.settings import ReaderSettings

MAX_UNSTREAMED_BYTES = 32 << 20
# A streamed list is converted to records whenever it holds this many parser events.
FLUSH_EVENT_COUNT = 100_000
MAX_BUFFERED_EVENT_COUNT = 10_000_000
# Group 1 is a lone surrogate, which ijson corrupts. The other branches skip valid escapes.
SURROGATE_ESCAPE = re.compile(
    rb"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))",
)
NON_SPACE = re.compile(r"\S")


def read_json_document(file: TextFile, settings: ReaderSettings) -> RecordStream:
    extractor = JsonCommentExtractor(settings)
    if file.path.stat().st_size <= MAX_UNSTREAMED_BYTES:
        records = (
            each for value in _load_values(file) for each in extractor.extract_records(value)
        )
        return extractor.make_stream("JSON", records)
    return extractor.make_stream("JSON", _stream_records(_iter_events(file), extractor))


def _load_values(file: TextFile) -> Iterator[Any]:
    """Yield the top-level values. A crawler may have appended several to one file."""
    text = b"".join(file.iter_blocks(terminator=b'"')).decode().rstrip()
    # A crawler that writes a list item by item leaves a comma after the last.
    text = text[:-100] + re.sub(r",(?=[\s\]}]+$)", "", text[-100:])
    end = 0
    while start := NON_SPACE.search(text, end):
        try:
            value, end = JSON_DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            if error.pos == len(text) or error.msg.startswith("Unterminated string"):
                raise make_truncation_error(f"the JSON ends at line {error.lineno:,}") from None
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno:,}"
            raise _make_syntax_error(error.lineno, cause) from None
        except RecursionError:
            raise MicroclustError(f"{NESTING_ERROR}.") from None
        yield value


def _iter_events(file: TextFile) -> Iterator[tuple[str, Any]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    line_number = 1
    # A block that ends with a quote does not end inside an escape.
    for block in file.iter_blocks(terminator=b'"'):
        if b"\\ud" in block or b"\\uD" in block:
            block = SURROGATE_ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], block)
        # ijson's errors have no position, so it gets one line at a time.
        for line in block.splitlines(keepends=True):
            try:
                parser.send(line)
            except ijson.JSONError as error:
                if not file.ends_with_newline and "inside string" in str(error):
                    break  # The newline that ends the last block is inside a truncated string.
                raise _make_syntax_error(line_number, str(error).splitlines()[0]) from None
            line_number += line.endswith(b"\n")
        yield from events
        events.clear()
    try:
        parser.close()
    except ijson.JSONError:
        raise make_truncation_error(f"the JSON ends at line {line_number:,}") from None


@dataclass(slots=True)
class _OpenContainer:
    value: Any
    key: str | None = None
    """In an object, the key of the member that is being parsed."""
    start_event_count: int = 0


def _stream_records(
    events: Iterator[tuple[str, Any]], extractor: JsonCommentExtractor
) -> Iterator[JsonRecord]:
    """Build the document from parser events, and empty each list as soon as it grows long."""
    stack: list[_OpenContainer] = []
    event_count = 0  # The number of events that the open containers hold.
    for event, value in events:
        event_count += 1
        if event == "map_key":
            stack[-1].key = value
            continue
        if event in ("start_map", "start_array"):
            stack.append(_OpenContainer({} if event == "start_map" else [], None, event_count))
            _check_buffer_limits(len(stack), event_count)
            continue
        if event in ("end_map", "end_array"):
            value = stack.pop().value
        elif event == "number":
            value = str(value)

        if not stack:
            yield from extractor.extract_records(value)
            event_count = 0
        elif (parent := stack[-1]).key is not None:
            parent.value[parent.key] = value
        else:
            # The newest item stays, so that the enclosing object still has a list of comments.
            if event_count - parent.start_event_count > FLUSH_EVENT_COUNT:
                yield from _flush_list(stack, extractor)
                event_count = parent.start_event_count
            parent.value.append(value)


def _flush_list(stack: list[_OpenContainer], extractor: JsonCommentExtractor) -> list[JsonRecord]:
    """Remove the items of the innermost container, and return their records."""
    items, stack[-1].value = stack[-1].value, []
    post, list_key = None, None
    for container in stack:
        if container.key is not None:
            post, list_key = (
                extractor.get_post(container.value, container.key) or post,
                container.key,
            )
    value = items if list_key is None else Envelope({list_key: items})
    return extractor.extract_records(value, post)


def _check_buffer_limits(depth: int, event_count: int) -> None:
    if depth > limits.MAX_NESTING_DEPTH:
        raise MicroclustError(f"{NESTING_ERROR}.")
    if event_count > MAX_BUFFERED_EVENT_COUNT:
        raise MicroclustError(
            f"An object holds over {MAX_BUFFERED_EVENT_COUNT:,} keys and values outside any long "
            "list, which is the limit. Save the comments as a list or as JSON Lines."
        )


def _make_syntax_error(line_number: int, cause: str) -> MicroclustError:
    return MicroclustError(f"It is not valid JSON: line {line_number:,}: {cause.rstrip('.')}.")
