"""A destination that posts each batch as JSON, signed as Standard Webhooks specifies."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus

import httpx2
from pydantic_core import to_json
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from microclust.delivery.destination import ProcessingError, RefusalError, UnavailableError
from microclust.errors import MicroclustError
from microclust.store.queries.actions import Action

EVENT_TYPE = "moderation.actions"
REFUSAL_STATUSES = {
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.NOT_FOUND,
    HTTPStatus.CONFLICT,
    HTTPStatus.GONE,
    HTTPStatus.CONTENT_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_CONTENT,
}
_MAX_MESSAGE_LENGTH = 200

# At INFO, the client logs each URL, whose path or query may hold a token.
logging.getLogger("httpx2").setLevel(logging.WARNING)


class WebhookDestination:
    def __init__(
        self, url: httpx2.URL, secret: str, *, headers: Mapping[str, str], timeout_seconds: float
    ) -> None:
        try:
            self._signer = Webhook(secret)
        except ValueError, EmptyWebhookSecretError:
            raise MicroclustError(
                "The webhook's signing secret must be whsec_ followed by a key in Base64."
            ) from None
        self._url = url
        self._client = httpx2.Client(headers=headers, timeout=timeout_seconds)

    def send_actions(self, actions: Sequence[Action]) -> set[int]:
        response = self._post_actions(actions)
        if response.status_code in REFUSAL_STATUSES and len(actions) == 1:
            # A wrong secret or URL gets these statuses too, but also for an empty batch. The second
            # request rules out an outage that ended just before that check.
            self.check_access()
            response = self._post_actions(actions)
        if response.status_code in REFUSAL_STATUSES:
            raise RefusalError(_format_status(response), response.text[:_MAX_MESSAGE_LENGTH])
        if response.status_code == HTTPStatus.INTERNAL_SERVER_ERROR:
            raise ProcessingError(_format_status(response))
        _require_success(response)
        return set()

    def check_access(self) -> None:
        _require_success(self._post_actions([]))

    def close(self) -> None:
        self._client.close()

    def _post_actions(self, actions: Sequence[Action]) -> httpx2.Response:
        body, now = _encode_payload(actions), datetime.now(UTC)
        message_id = f"msg_{hashlib.sha256(body).hexdigest()[:32]}"
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body),
        }
        try:
            return self._client.post(self._url, content=body, headers=headers)
        except httpx2.RequestError as error:
            # The message of a protocol error may quote a header, such as Authorization.
            message = str(error) if isinstance(error, httpx2.NetworkError) else ""
            raise UnavailableError(type(error).__name__, message) from None


def _encode_payload(actions: Sequence[Action]) -> bytes:
    """A batch always has the same payload, and so a retry has the same `webhook-id`."""
    payload = {
        "type": EVENT_TYPE,
        "timestamp": actions[-1].created_at if actions else datetime.now(UTC),
        "data": {"actions": [action._asdict() for action in actions]},
    }
    # The site has the text, and a web application firewall might block a request that quotes spam.
    return to_json(payload, exclude={"data": {"actions": {"__all__": {"text"}}}})


def _require_success(response: httpx2.Response) -> None:
    if not response.is_success:
        raise UnavailableError(_format_status(response))


def _format_status(response: httpx2.Response) -> str:
    return f"HTTP {response.status_code}"
