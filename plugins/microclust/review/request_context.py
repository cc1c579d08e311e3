"""Per-request state: the database connection, the user, the language and the selected run."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date, datetime
from functools import cached_property
from typing import Annotated
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from sqlalchemy import Connection, Engine

from microclust.errors import NotFoundError
from microclust.review.i18n import load_translations, negotiate_language
from microclust.review.rendering import MISSING_VALUE, get_environment
from microclust.review.security import User
from microclust.settings import ReaderSettings
from microclust.store.database import translate_database_errors
from microclust.store.queries.clusters import Cluster, read_clusters
from microclust.store.queries.comments import Comment
from microclust.store.queries.deliveries import Delivery, read_comment_deliveries
from microclust.store.queries.recent_verdicts import list_categories, read_last_verdict_id
from microclust.store.queries.runs import (
    RunSummary,
    find_current_run,
    find_run,
    list_published_days,
)


class EarlyResponse(Exception):
    """Ends a route with `response`, which is rendered while the connection is still open."""

    def __init__(self, response: HTMLResponse) -> None:
        self.response = response


class RequestContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.language = negotiate_language(request)
        self.translations = load_translations(self.language)
        self.exit_stack = ExitStack()
        self.run: RunSummary | None = None
        """The run that the page shows, once a route has selected it."""
        self.last_verdict_id: int | None = None
        """Read before any verdict on the page, so that a later one counts as unseen."""

    @property
    def user(self) -> User:
        user: User = self.request.state.user
        return user

    @cached_property
    def engine(self) -> Engine:
        engine: Engine = self.request.app.state.get_engine()
        return engine

    @cached_property
    def connection(self) -> Connection:
        # Opened lazily, so that a request holds no connection while it waits for a worker thread.
        self.exit_stack.enter_context(translate_database_errors(self.engine))
        return self.exit_stack.enter_context(self.engine.connect())

    @cached_property
    def published_days(self) -> list[date]:
        return list_published_days(self.connection)

    @cached_property
    def categories(self) -> list[str]:
        return list_categories(self.connection)

    @cached_property
    def timezone(self) -> ZoneInfo:
        """The selected run's `timezone` setting, or else the site's."""
        if self.run is None:
            return ZoneInfo(ReaderSettings.load_with_defaults().timezone)
        return ZoneInfo(json.loads(self.run.settings)["timezone"])

    @property
    def run_params(self) -> dict[str, date | int]:
        """The query parameters that make a link select the same run."""
        if self.run is None:
            return {}
        return {"day": self.run.day} if self.run.status == "current" else {"run": self.run.run_id}

    def get_run(self, run_id: int) -> RunSummary:
        run = find_run(self.connection, run_id)
        if run is None:
            raise NotFoundError("There is no such run. It may have been pruned.")
        return run

    def select_run(self, day: date | None = None, run_id: int | None = None) -> RunSummary:
        """Select the run `run_id`, or else the current run of `day` or of the latest day."""
        self.read_last_verdict_id()
        self.run = self.get_run(run_id) if run_id else find_current_run(self.connection, day)
        if self.run is None:
            raise EarlyResponse(self.render_template("unpublished.html", day=day))
        return self.run

    def select_cluster(self, cluster_id: int) -> Cluster:
        """Return the cluster `cluster_id`, and select its run."""
        self.read_last_verdict_id()
        cluster = read_clusters(self.connection, [cluster_id]).get(cluster_id)
        if cluster is None:
            raise NotFoundError("There is no such cluster. Its run may have been pruned.")
        self.select_run(run_id=cluster.run_id)
        return cluster

    def read_deliveries(self, comments: Iterable[Comment]) -> dict[int, list[Delivery]]:
        """Map the record numbers of the selected run's `comments` to their delivery states."""
        if self.run is None or self.run.status != "current":
            return {}
        records = [comment.record for comment in comments]
        return read_comment_deliveries(self.connection, self.run.run_id, self.run.day, records)

    def build_url(self, path: str, /, **params: object) -> str:
        """Return the URL of `path`, which is relative to the app's root."""
        url = f"{self.request.scope.get('root_path', '')}/{path}"
        query = _encode_params(params)
        return f"{url}?{query}" if query else url

    def build_url_with_params(self, **overrides: object) -> str:
        """Return the request's URL with `overrides` applied. `page` is reset by default."""
        return "?" + _encode_params({**self.request.query_params, "page": None, **overrides})

    def format_time(self, timestamp: datetime | None) -> str:
        if timestamp is None:
            return MISSING_VALUE
        try:
            return f"{timestamp.astimezone(self.timezone):%Y-%m-%d %H:%M}"
        except OverflowError:  # Dumps use the years 1 and 9999 as sentinel values.
            return MISSING_VALUE

    def render_template(self, name: str, /, **variables: object) -> HTMLResponse:
        return HTMLResponse(self.render_html(name, **variables))

    def render_html(self, name: str, /, **variables: object) -> str:
        # An error page can be rendered before authentication.
        user = getattr(self.request.state, "user", None)
        is_current = self.run is None or self.run.status == "current"
        template = get_environment(self.language).get_template(name)
        return template.render(
            context=self,
            run=self.run,
            user=user,
            may_judge=user is not None and user.may_judge and is_current,
            build_url=self.build_url,
            **variables,
        )

    def read_last_verdict_id(self) -> None:
        if self.last_verdict_id is None:
            self.last_verdict_id = read_last_verdict_id(self.connection)


def _encode_params(params: Mapping[str, object]) -> str:
    """Encode a query string, omitting empty values."""
    return urlencode({name: value for name, value in params.items() if value})


def _open_context(request: Request) -> Iterator[RequestContext]:
    context = RequestContext(request)
    with context.exit_stack:
        yield context


ContextDependency = Annotated[RequestContext, Depends(_open_context, scope="function")]
