"""Validated types of request parameters."""

from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, WithJsonSchema


def _reject_inexact_id(value: object) -> object:
    """Pydantic would read `true` as 1, and a float that has lost digits as another row's id."""
    if isinstance(value, bool | float):
        raise ValueError("An id must be a string of digits or an integer")
    return value


# An id has 64 bits and a JavaScript number has 53, so a model writes an id as a JSON string.
_AS_STRING = (
    BeforeValidator(_reject_inexact_id),
    PlainSerializer(str, return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "pattern": "^[0-9]{1,19}$"}),
)

Id = Annotated[int, Field(ge=1, lt=2**63), *_AS_STRING]
NonNegativeId = Annotated[int, Field(ge=0, lt=2**63), *_AS_STRING]
PageNumber = Annotated[int, Field(ge=1, le=10**7)]
SearchTerm = Annotated[str, StringConstraints(strip_whitespace=True, max_length=512)]
