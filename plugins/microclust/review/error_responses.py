"""The HTTP status and the message of an error, for the page and the API."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from microclust.errors import ConflictError, MicroclustError, NotFoundError, RetryableError

HANDLED_ERROR_TYPES = HTTPException, RequestValidationError, MicroclustError


def get_status_code(error: Exception, method: str) -> int:
    match error:
        case HTTPException():
            return error.status_code
        case RequestValidationError():
            return HTTPStatus.UNPROCESSABLE_CONTENT
        case NotFoundError():
            return HTTPStatus.NOT_FOUND
        case ConflictError():
            return HTTPStatus.CONFLICT
        case RetryableError():
            return HTTPStatus.SERVICE_UNAVAILABLE
        case _:
            # A read's parameters are already validated, so the cause is the configuration.
            return HTTPStatus.SERVICE_UNAVAILABLE if method == "GET" else HTTPStatus.BAD_REQUEST


def get_error_message(error: Exception) -> str:
    match error:
        case HTTPException():
            return error.detail
        case RequestValidationError():
            return "; ".join(
                f"{format_location(detail['loc'])}: {detail['msg']}" for detail in error.errors()
            )
        case _:
            return str(error)


def format_location(location: Sequence[str | int]) -> str:
    """Format ("body", "clusters", 0) as `clusters.0`. A location that has no field is `body`."""
    has_field = any(isinstance(part, str) for part in location[1:])
    return ".".join(map(str, location[1:] if has_field else location[:1]))
