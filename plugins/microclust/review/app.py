"""The FastAPI application: authorization of every route, and error responses."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy import Engine
from starlette.exceptions import HTTPException

from microclust.review import static_files
from microclust.review.api.app import API_PATH, create_api
from microclust.review.error_responses import (
    HANDLED_ERROR_TYPES,
    format_location,
    get_error_message,
    get_status_code,
)
from microclust.review.formatted_messages import translate_formatted_message
from microclust.review.request_context import EarlyResponse, RequestContext
from microclust.review.routes import (
    accounts,
    audit,
    clusters,
    comments,
    comparison,
    contacts,
    dag_runs,
    deliveries,
    downloads,
    queue,
    report,
    runs,
    topics,
    verdicts,
)
from microclust.review.security import SECURITY_HEADERS, User, require_editor, require_same_origin
from microclust.review.warm_up import schedule_warm_up


def create_app(get_engine: Callable[[], Engine], get_user: Callable[..., User]) -> FastAPI:
    """Create the app. `get_user` is a dependency that raises HTTPException to deny access."""

    async def authorize_request(request: Request, user: Annotated[User, Depends(get_user)]) -> None:
        request.state.user = user
        if request.method != "GET":
            require_editor(user)
            require_same_origin(request)

    app = FastAPI(
        openapi_url=None, dependencies=[Depends(authorize_request), Depends(schedule_warm_up)]
    )
    app.state.get_engine = get_engine
    pages = (
        queue,
        clusters,
        accounts,
        contacts,
        comments,
        topics,
        verdicts,
        deliveries,
        runs,
        dag_runs,
        audit,
        report,
        comparison,
    )
    for module in (*pages, downloads, static_files):
        app.include_router(module.router)
    app.mount(API_PATH, create_api(get_engine, get_user))
    for error_type in (*HANDLED_ERROR_TYPES, EarlyResponse):
        app.add_exception_handler(error_type, _handle_error)
    app.middleware("http")(_add_security_headers)
    return app


async def _add_security_headers(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await call_next(request)
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _handle_error(request: Request, error: Exception) -> Response:
    """Respond with an error page to a GET request, and with JSON to any other."""
    if isinstance(error, EarlyResponse):
        return error.response
    context = RequestContext(request)
    status = get_status_code(error, request.method)
    message = _translate_error(context, error)
    response: Response
    if request.method == "GET":
        response = context.render_template("error.html", status=status, message=message)
    else:
        response = JSONResponse({"detail": message})
    response.status_code = status
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _translate_error(context: RequestContext, error: Exception) -> str:
    if isinstance(error, RequestValidationError) and context.language != "en":
        # Pydantic's explanations exist only in English.
        names = dict.fromkeys(format_location(detail["loc"]) for detail in error.errors())
        template = context.translations.gettext("Invalid value: {names}")
        return template.format(names=", ".join(names))
    return translate_formatted_message(get_error_message(error), context.translations)
