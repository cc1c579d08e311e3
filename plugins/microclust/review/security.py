"""Write authorization, CSRF protection and security headers."""

from dataclasses import dataclass

from fastapi import HTTPException, Request

CSRF_HEADER = "X-Microclust"
"""Required on writes. A form cannot set it, and a cross-origin script would need a preflight."""

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class User:
    name: str
    may_judge: bool
    """Whether the user may record and undo verdicts, and publish runs."""


def require_editor(user: User) -> None:
    if not user.may_judge:
        raise HTTPException(403, "Only users who may edit the DAG can judge or publish.")


def require_same_origin(request: Request) -> None:
    fetch_site = request.headers.get("Sec-Fetch-Site", "same-origin")
    if CSRF_HEADER not in request.headers or fetch_site != "same-origin":
        raise HTTPException(403, "This request did not come from the review page.")
