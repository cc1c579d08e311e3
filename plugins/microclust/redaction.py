"""Masks the parts of a URL that may grant access, before it is logged or stored."""

import re

MASK = "***"

# A password runs to the last "@", since it may be unescaped. Digits before "/" are a port, and
# "::" chains fsspec URLs. In HTTP, the user name may itself be a token.
_CREDENTIALS = re.compile(r"(?is)(?:https?://(?=[^/?]*@)|://[^/:\[]*:(?!:|\d+/))(.+)@")
# Services sign with any parameter name. Outside HTTP, a "?" may instead be a wildcard.
_QUERY = re.compile(r"(?is)(?:https?://[^?]*\?|://.*?\?(?=[\w-]+=))(.+)")
_URL_IN_TEXT = re.compile(r"\w+://\S*[^\s.,:;'\")]")


def redact_url(url: str) -> str:
    """Return `url` with its password and its query string masked."""
    credentials, query = _CREDENTIALS.search(url), _QUERY.search(url)
    if query and credentials and credentials.end() > query.start(1):
        # Either the password contains "?", or the query contains "@".
        return url[: min(credentials.start(1), query.start(1))] + MASK
    for match in filter(None, (query, credentials)):
        url = url[: match.start(1)] + MASK + url[match.end(1) :]
    return url


def redact_urls(text: str) -> str:
    """Apply `redact_url` to each URL in `text`, such as a library's error message."""
    return _URL_IN_TEXT.sub(lambda match: redact_url(match[0]), text)
