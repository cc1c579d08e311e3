"""Authentication and authorization through Airflow's auth manager."""

from typing import Annotated
from urllib.parse import urlencode

from airflow.api_fastapi.app import API_ROOT_PATH, get_auth_manager
from airflow.api_fastapi.auth.managers.base_auth_manager import ResourceMethod
from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
from airflow.api_fastapi.auth.managers.models.resource_details import DagDetails
from airflow.api_fastapi.core_api.security import bearer_scheme, get_user
from airflow.models import DagModel
from fastapi import Depends, HTTPException, Request

from microclust.review.api.app import API_PATH
from microclust.review.security import User

DAG_ID = "microclust_nightly"


async def authenticate_request(request: Request) -> BaseUser:
    """Return the Airflow user. An unauthenticated browser is redirected to the login page."""
    try:
        return await get_user(request, None, await bearer_scheme(request))
    except HTTPException:
        # Some HTTP libraries also accept HTML, and would take the login page for a response.
        if request.scope["root_path"].endswith(API_PATH):
            detail = "Send a token from Airflow's /auth/token, as Authorization: Bearer TOKEN."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"}) from None
        if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
            query = urlencode({"next": f"{request.url.path}?{request.url.query}"})
            login_url = f"{API_ROOT_PATH}api/v2/auth/login?{query}"
            raise HTTPException(303, headers={"Location": login_url}) from None
        raise HTTPException(401, "Log in to Airflow, then try again.") from None


def authorize_airflow_user(user: Annotated[BaseUser, Depends(authenticate_request)]) -> User:
    """Viewing requires read access to the nightly DAG, and recording verdicts edit access."""
    dag = DagDetails(id=DAG_ID, team_name=DagModel.get_team_name(DAG_ID))

    def is_authorized(method: ResourceMethod) -> bool:
        return get_auth_manager().is_authorized_dag(method=method, details=dag, user=user)

    if not is_authorized("GET"):
        raise HTTPException(403, "Ask an administrator to let you read the DAG microclust_nightly.")
    return User(user.get_name(), may_judge=is_authorized("PUT"))
