"""An HTTP client for the review page, and a minimal DOM for its responses."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from fastapi.testclient import TestClient

from microclust.review.app import create_app
from microclust.review.security import CSRF_HEADER, User
from microclust.store.tables import IDS_PER_RUN

VOID_TAGS = {"meta", "link", "input", "img"}


def create_test_app(database, may_judge=True):
    return create_app(lambda: database.engine, lambda: User("mod", may_judge))


class ReviewClient(TestClient):
    def __init__(self, database, may_judge=True):
        super().__init__(create_test_app(database, may_judge), headers={CSRF_HEADER: "1"})

    def get_page(self, path, expected_status=200, **params):
        """Return the <main> element of a page."""
        response = self.get(path, params=params or None)
        assert response.status_code == expected_status, response.text
        return parse_html(response.text).select_one("main")

    def post_verdict(self, verdict, **fields):
        response = self.post("/verdicts", json={"verdict": verdict, **fields})
        return response.raise_for_status().json()["verdict_ids"]


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    @property
    def text(self):
        """The text content, with whitespace collapsed."""
        return " ".join("".join(node for node in self._walk() if isinstance(node, str)).split())

    def select_all(self, selector):
        """Support `tag`, `.class`, `#id` and the descendant combinator."""
        first, _, rest = selector.partition(" ")
        matches = [node for node in self._iter_elements() if first in node._get_selectors()]
        return [node for match in matches for node in match.select_all(rest)] if rest else matches

    def select_one(self, selector):
        [element] = self.select_all(selector)
        return element

    def get_texts(self, selector):
        return [element.text for element in self.select_all(selector)]

    def get_attribute_values(self, name):
        return [node.attributes[name] for node in self._iter_elements() if name in node.attributes]

    def get_card(self, title):
        """Return the <section> whose heading starts with `title`."""
        [card] = [
            section
            for section in self.select_all("section")
            if any(heading.startswith(title) for heading in section.get_texts("h2"))
        ]
        return card

    def get_table_rows(self):
        """Return each body row of the only table as a tuple of cell texts."""
        rows = self.select_one("table").select_all("tr")
        return [tuple(cells) for row in rows if (cells := row.get_texts("td"))]

    def get_cluster_ranks(self):
        """Return each listed cluster's rank in its run, starting at 1."""
        return [int(value) % IDS_PER_RUN for value in self.get_attribute_values("data-cluster")]

    def _get_selectors(self):
        classes = (f".{name}" for name in self.attributes.get("class", "").split())
        return {self.tag, f"#{self.attributes.get('id')}", *classes}

    def _iter_elements(self):
        return (node for node in self._walk() if isinstance(node, Element))

    def _walk(self):
        for child in self.children:
            yield child
            if isinstance(child, Element):
                yield from child._walk()


class _TreeBuilder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open_elements = [Element("document", {})]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open_elements[-1].children.append(element)
        if tag not in VOID_TAGS:
            self.open_elements.append(element)

    def handle_endtag(self, tag):
        assert self.open_elements.pop().tag == tag, f"Unbalanced </{tag}>"

    def handle_data(self, data):
        self.open_elements[-1].children.append(data)


def parse_html(html):
    builder = _TreeBuilder()
    builder.feed(html)
    [document] = builder.open_elements
    return document
