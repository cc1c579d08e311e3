"""The API's application: authorization, the OpenAPI document and JSON errors."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Engine
from starlette.exceptions import HTTPException

from microclust import __version__
from microclust.review.api import comments, queues, runs, verdicts
from microclust.review.api.models import Error
from microclust.review.error_responses import (
    HANDLED_ERROR_TYPES,
    get_error_message,
    get_status_code,
)
from microclust.review.security import User, require_editor, require_same_origin
from microclust.review.warm_up import schedule_warm_up

API_PATH = "/api/v1"

_bearer_scheme = HTTPBearer(
    auto_error=False, description="A token from Airflow's `POST /auth/token`."
)


def create_api(get_engine: Callable[[], Engine], get_user: Callable[..., User]) -> FastAPI:
    """Create the app to mount at `API_PATH`. The parameters are those of `create_app`."""

    async def authorize_request(
        request: Request,
        user: Annotated[User, Depends(get_user)],
        token: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer_scheme)],
    ) -> None:
        request.state.user = user
        if request.method != "GET":
            require_editor(user)
            # Airflow ignores the cookie if there is a token, which no browser adds by itself.
            if token is None:
                require_same_origin(request)

    api = FastAPI(
        title="microclust",
        version=__version__,
        summary="Read the moderation queues, record verdicts and follow the actions.",
        openapi_url=None,
        dependencies=[Depends(authorize_request), Depends(schedule_warm_up)],
        responses={"4XX": {"model": Error}, "5XX": {"model": Error}},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    api.state.get_engine = get_engine
    for module in (queues, comments, verdicts, runs):
        api.include_router(module.router)
    # FastAPI's own route for the document would skip the authorization.
    api.get("/openapi.json")(get_openapi_document)
    for error_type in HANDLED_ERROR_TYPES:
        api.add_exception_handler(error_type, _handle_error)
    api.add_exception_handler(Exception, _handle_unexpected_error)
    return api


def get_openapi_document(request: Request) -> dict[str, Any]:
    """Return this document."""
    return {**request.app.openapi(), "servers": [{"url": request.scope["root_path"]}]}


def _handle_error(request: Request, error: Exception) -> Response:
    headers = error.headers if isinstance(error, HTTPException) else None
    status = get_status_code(error, request.method)
    return JSONResponse({"detail": get_error_message(error)}, status, headers)


def _handle_unexpected_error(request: Request, error: Exception) -> Response:
    """Starlette raises `error` again afterwards, so that the server logs it."""
    detail = "An internal error occurred. The API server's log has the traceback."
    return JSONResponse({"detail": detail}, HTTPStatus.INTERNAL_SERVER_ERROR)
