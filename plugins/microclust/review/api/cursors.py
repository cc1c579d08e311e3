"""Keyset paging. A cursor is the sort key of the last row of a page, as base64 of JSON.

Unlike an offset, it skips no row when a client judges the rows that it has read.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from datetime import date
from typing import Annotated, Any, Self

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator
from pydantic_core import to_json

from microclust.errors import ConflictError
from microclust.review.parameters import Id
from microclust.review.request_context import RequestContext
from microclust.store.queries.rows import RowRange
from microclust.store.queries.runs import RunSummary, get_current_run

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000

Count = Annotated[int, Field(ge=0, lt=2**31)]
"""The value of an INTEGER column in a cursor."""


class QueryParams(BaseModel):
    # A misspelt filter must not select the default rows, which a client may then judge.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class PageParams(QueryParams):
    cursor: str | None = None
    """The `next_cursor` of the previous page. Repeat the other parameters with it."""
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=MAX_LIMIT)

    @property
    def row_range(self) -> RowRange:
        """A page plus one row, which shows whether a next page exists."""
        return RowRange(self.limit + 1)

    def decode_cursor(self, key_type: Any) -> Any:
        """Return the sort key in `cursor` as `key_type`, or None on the first page."""
        if self.cursor is None:
            return None
        try:
            return TypeAdapter(key_type).validate_json(urlsafe_b64decode(self.cursor + "=="))
        except ValueError:
            error = {"loc": ("query", "cursor"), "msg": "This is not a next_cursor of this list"}
            raise RequestValidationError([error]) from None

    def split_page[T](self, rows: Sequence[T], get_key: Callable[[T], object]) -> dict[str, Any]:
        """Return the fields `items` and `next_cursor` for the rows of `row_range`."""
        items, next_cursor = rows[: self.limit], None
        if len(rows) > self.limit:
            next_cursor = urlsafe_b64encode(to_json(get_key(items[-1]))).decode().rstrip("=")
        return {"items": items, "next_cursor": next_cursor}

    def split_run_page[T](
        self,
        context: RequestContext,
        run: RunSummary,
        rows: Sequence[T],
        get_key: Callable[[T], object],
    ) -> dict[str, Any]:
        """Return the fields of a `RunPage`."""
        page = self.split_page(rows, lambda row: (run.run_id, get_key(row)))
        return page | {
            "run_id": run.run_id,
            "day": run.day,
            "last_verdict_id": context.last_verdict_id,
        }


class DayParams(PageParams):
    """Parameters of a list within one run. Its cursor holds the run's id and the sort key."""

    day: date | None = None
    """Selects the current run of this day. The default is the latest published day."""

    def select_run(self, context: RequestContext, key_type: Any) -> tuple[RunSummary, Any]:
        """Return the run and the sort key. Later pages stay on the run of the first page."""
        context.read_last_verdict_id()
        if cursor := self.decode_cursor(tuple[Id, key_type]):
            run_id, key = cursor
            return context.get_run(run_id), key
        return self.get_first_run(context), None

    def select_current_run(self, context: RequestContext, key_type: Any) -> tuple[RunSummary, Any]:
        """Return `select_run`, for a list that only a current run has."""
        run, key = self.select_run(context, key_type)
        if run.status != "current":
            raise ConflictError(
                f"Run {run.run_id} has been replaced. Start again without a cursor."
            )
        return run, key

    def get_first_run(self, context: RequestContext) -> RunSummary:
        return get_current_run(context.connection, self.day)


class RunParams(DayParams):
    run_id: Id | None = None
    """Selects any stored run, such as a trial, instead of `day`."""

    @model_validator(mode="after")
    def _require_one_selector(self) -> Self:
        if self.day and self.run_id:
            raise ValueError("Pass day or run_id, not both")
        return self

    def get_first_run(self, context: RequestContext) -> RunSummary:
        return context.get_run(self.run_id) if self.run_id else super().get_first_run(context)
