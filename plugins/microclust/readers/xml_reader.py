"""The XML exports of WordPress (WXR), Disqus and Bilibili (danmaku), streamed.

ElementTree never loads an external entity, and expat limits the expansion of internal ones.
"""

from collections.abc import Callable, Iterator
from itertools import batched, chain
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.decoding import TextFile
from microclust.readers.row_stream import BATCH_ROWS, make_row_stream
from microclust.readers.source import RecordStream, make_truncation_error
from microclust.settings import ReaderSettings

type Row = list[str | None]

# XML forbids these, but exporters copy them from comments.
CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
DISQUS_ID = "{http://disqus.com/disqus-internals}id"
WORDPRESS_FIELDS = (
    *("comment_id", "comment_user_id", "comment_author", "comment_author_url"),
    *("comment_date", "comment_date_gmt", "comment_approved", "comment_content"),
)


class XmlFormat(NamedTuple):
    name: str
    comment_path: tuple[str, ...]
    """The local names of the elements from the root to a comment."""
    post_tag: str | None
    """The earlier sibling of the comments that holds the id of their post."""
    column_names: tuple[str, ...]
    make_row: Callable[[Element, str | None], Row]


def _make_wordpress_row(comment: Element, post: str | None) -> Row:
    return [post, *(comment.findtext(f"{{*}}{field}") for field in WORDPRESS_FIELDS)]


def _make_disqus_row(comment: Element, _: str | None) -> Row:
    thread = comment.find("{*}thread")
    name = comment.findtext("{*}author/{*}name")
    return [
        comment.get(DISQUS_ID),
        None if thread is None else thread.get(DISQUS_ID),
        comment.findtext("{*}author/{*}username") or name,
        name,
        *(comment.findtext(f"{{*}}{field}") for field in ("createdAt", "isSpam", "message")),
    ]


def _make_danmaku_row(comment: Element, post: str | None) -> Row:
    # `p` holds: offset, mode, size, colour, time, pool, hash of the sender, id.
    attributes = dict(enumerate(comment.get("p", "").split(",")))
    return [attributes.get(7), post, attributes.get(6), attributes.get(4), comment.text]


FORMATS_BY_ROOT = {
    "rss": XmlFormat(
        "WordPress WXR",
        ("rss", "channel", "item", "comment"),
        "post_id",
        ("post_id", *WORDPRESS_FIELDS),
        _make_wordpress_row,
    ),
    "disqus": XmlFormat(
        "Disqus XML",
        ("disqus", "post"),
        None,
        ("id", "thread_id", "username", "nickname", "createdAt", "isSpam", "message"),
        _make_disqus_row,
    ),
    "i": XmlFormat(
        "Bilibili danmaku",
        ("i", "d"),
        "chatid",
        ("dmid", "video_id", "midHash", "ctime", "content"),
        _make_danmaku_row,
    ),
}


def read_xml(file: TextFile, settings: ReaderSettings) -> RecordStream:
    events = _iter_events(file)
    root_event = next(events)
    root_name = _get_local_name(root_event[1])
    if not (xml_format := FORMATS_BY_ROOT.get(root_name)):
        raise MicroclustError(
            f"It is XML with the root element <{root_name}>. The supported XML formats are "
            f"{', '.join(known.name for known in FORMATS_BY_ROOT.values())}."
        )
    rows = _iter_rows(chain([root_event], events), xml_format)
    row_batches = batched(rows, BATCH_ROWS, strict=False)
    return make_row_stream(xml_format.name, xml_format.column_names, row_batches, settings)


def _iter_events(file: TextFile) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    try:
        for index, block in enumerate(file.iter_blocks(terminator=b">")):
            # Given str, the parser ignores the declared encoding, which no longer applies.
            text = block.translate(None, CONTROL_BYTES).decode()
            parser.feed(text if index else text.lstrip())
            yield from cast("Iterator[tuple[str, Element]]", parser.read_events())
        parser.flush()
        yield from cast("Iterator[tuple[str, Element]]", parser.read_events())
    except ParseError as error:
        raise MicroclustError(f"It is not valid XML: {error}.") from None
    try:
        parser.close()
    except ParseError as error:
        raise make_truncation_error(f"the XML ends at line {error.position[0]:,}") from None


def _iter_rows(events: Iterator[tuple[str, Element]], xml_format: XmlFormat) -> Iterator[Row]:
    comment_depth = len(xml_format.comment_path)
    stack: list[Element] = []
    post = None
    for event, element in events:
        if event == "start":
            stack.append(element)
            if len(stack) > limits.MAX_NESTING_DEPTH:
                raise MicroclustError(
                    f"The XML is nested deeper than the limit of {limits.MAX_NESTING_DEPTH} levels."
                )
            continue
        if len(stack) == comment_depth:
            path = tuple(map(_get_local_name, stack))
            if path == xml_format.comment_path:
                yield xml_format.make_row(element, post)
            elif path[-1] == xml_format.post_tag:
                post = element.text
        elif len(stack) < comment_depth:
            post = None
        stack.pop()
        # Detaching each finished element keeps memory bounded.
        if 0 < len(stack) < comment_depth:
            stack[-1].remove(element)


def _get_local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
