"""The settings of a destination, and the TOML document that declares destinations."""

import re
import tomllib
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from microclust.errors import MicroclustError
from microclust.settings import BaseSettingsModel

# Names appear in Markdown and in logs, and this pattern needs no escaping in either.
_NAME_PATTERN = re.compile(r"[\w-]{1,64}")


class DeliverySettings(BaseSettingsModel):
    """When and how a destination receives actions."""

    grace_minutes: float = Field(default=10, ge=0, le=525_600)
    max_delete_fraction: float = Field(default=0.1, ge=0, le=1)
    min_delete_limit: int = Field(default=10, ge=0)
    batch_size: int = Field(default=500, ge=1, le=10_000)
    timeout_seconds: int = Field(default=30, ge=1, le=3600)
    max_attempts: int = Field(default=5, ge=1)
    backoff_seconds: float = Field(default=1, ge=0)
    dry_run: bool = False


class DestinationSettings(DeliverySettings):
    """A webhook, or a database if it has the two statements."""

    connection: str = Field(min_length=1)
    delete: str | None = None
    restore: str | None = None

    @model_validator(mode="after")
    def _validate_statement_pair(self) -> Self:
        if (self.delete is None) != (self.restore is None):
            raise MicroclustError("Give the statements delete and restore together.")
        return self


class ParsedDestinations(NamedTuple):
    """Each destination's name is a key of one of the fields."""

    settings: dict[str, DestinationSettings]
    errors: dict[str, str]


def parse_destinations(document: str) -> ParsedDestinations:
    """Parse a TOML document that has one table for each destination.

    Raises `MicroclustError` only for an error outside the tables' settings.
    """
    try:
        tables = tomllib.loads(document)
    except tomllib.TOMLDecodeError as error:
        raise MicroclustError(f"Invalid TOML: {error}") from None
    destinations = ParsedDestinations({}, {})
    for name, values in tables.items():
        _validate_table(name, values)
        try:
            destinations.settings[name] = _parse_settings(values)
        except MicroclustError as error:
            destinations.errors[name] = f"[{name}] {error}"
    return destinations


def _validate_table(name: str, values: object) -> None:
    if not isinstance(values, dict):
        raise MicroclustError(f"{name!r} must follow a table header, such as [my_site].")
    if not _NAME_PATTERN.fullmatch(name):
        raise MicroclustError(f"The name {name!r} must be 1 to 64 letters, digits, _ or -.")


def _parse_settings(values: dict[str, Any]) -> DestinationSettings:
    if "connection" not in values:
        raise MicroclustError("has no connection.")
    return DestinationSettings.validate_values(**values)
