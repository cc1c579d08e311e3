"""Language negotiation and gettext catalogs. Message ids are English `str.format` templates."""

import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Literal

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from fastapi import Request

type Language = Literal["en", "zh"]

LANGUAGE_COOKIE = "microclust_language"
LOCALE_DIRECTORY = Path(__file__).with_name("locales")


def negotiate_language(request: Request) -> Language:
    """Return the language in the cookie, or else the first supported one in Accept-Language."""
    preferences = request.cookies.get(LANGUAGE_COOKIE) or request.headers.get("Accept-Language")
    match = re.search(r"\b(en|zh)\b", preferences or "")
    return "zh" if match and match[1] == "zh" else "en"


def read_catalog(language: Language) -> Catalog:
    with (LOCALE_DIRECTORY / language / "LC_MESSAGES/messages.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def load_translations(language: Language) -> NullTranslations:
    """Compile the catalog in memory, so that installation needs no build step."""
    if language == "en":
        return NullTranslations()
    compiled_catalog = BytesIO()
    write_mo(compiled_catalog, read_catalog(language))
    compiled_catalog.seek(0)
    return GNUTranslations(compiled_catalog)
