"""The protocol that each kind of destination implements, and its failure modes."""

from collections.abc import Sequence
from typing import Protocol

from microclust.errors import MicroclustError
from microclust.store.queries.actions import Action


class DestinationError(MicroclustError):
    """A failed request. Only `code` is stored, since the site's `message` may quote a comment."""

    def __init__(self, code: str, message: str = "") -> None:
        super().__init__(f"{code}: {message}" if message else code)
        self.code = code


class UnavailableError(DestinationError):
    """An outage, a timeout or a configuration error. The batch may have been applied."""


class ProcessingError(UnavailableError):
    """The site failed while it applied the batch, in an outage or because of one action."""


class RefusalError(DestinationError):
    """The site is available, and refuses at least one action of the batch."""


class Destination(Protocol):
    def send_actions(self, actions: Sequence[Action]) -> set[int]:
        """Apply `actions` in order, and return the ids of those that changed nothing.

        Raises `RefusalError` or `UnavailableError`.
        """

    def check_access(self) -> None:
        """Raise `UnavailableError` unless the site is ready for actions. Changes nothing."""

    def close(self) -> None: ...
