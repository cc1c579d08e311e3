"""Gives MySQL's connection options one meaning under both drivers, PyMySQL and asyncmy.

TLS may be requested as Airflow documents it, with `ssl` and `ssl_mode`, or with the `ssl_*` options
of PyMySQL and MySQL Connector. All arrive as strings, which the drivers would take for true.
"""

import json
import ssl
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import Dialect
from sqlalchemy.util import asbool

type SslMode = Literal["DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"]

_ASYNCMY_FLAGS = ("allow_public_key_retrieval", "enable_cleartext_plugin")
_CANNOT_CONNECT_ERROR = 2003


class TlsOptions(BaseModel, extra="forbid"):
    """The `ssl_*` options, without that prefix."""

    mode: SslMode | None = None
    disabled: bool = False
    required: bool = False
    verify_cert: bool = False
    verify_identity: bool = False
    check_hostname: bool = True
    ca: str | None = None
    capath: str | None = None
    cert: str | None = None
    key: str | None = None
    key_password: str | None = None
    cipher: str | None = None

    def resolve_mode(self) -> SslMode:
        if self.mode:
            return self.mode
        if self.disabled:
            return "DISABLED"
        has_authority = bool(self.ca or self.capath)
        if self.verify_identity or (has_authority and self.check_hostname):
            return "VERIFY_IDENTITY"
        if self.verify_cert or has_authority:
            return "VERIFY_CA"
        return "REQUIRED" if self.required or self.cert or self.cipher else "PREFERRED"

    def create_context(self) -> ssl.SSLContext:
        mode = self.resolve_mode()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = mode == "VERIFY_IDENTITY"
        if not mode.startswith("VERIFY"):
            context.verify_mode = ssl.CERT_NONE
        elif self.ca or self.capath:
            context.load_verify_locations(self.ca, self.capath)
        else:
            context.load_default_certs()
        if self.cert:
            context.load_cert_chain(self.cert, self.key, self.key_password)
        if self.cipher:
            context.set_ciphers(self.cipher)
        return context


def connect_driver(dialect: Dialect, url_options: dict[str, Any]) -> Any:
    """Return a driver connection. Raise `ValueError` or `OSError` if an option is invalid."""
    tls = _parse_tls_options(url_options)
    options = {name: value for name, value in url_options.items() if not name.startswith("ssl")}
    # Airflow's example sets "utf8", in which MySQL replaces each emoji with "?".
    options["charset"] = "utf8mb4"
    flags = {name: asbool(options.pop(name)) for name in _ASYNCMY_FLAGS if name in options}

    mode = tls.resolve_mode()
    if mode not in ("DISABLED", "PREFERRED"):
        options["ssl"] = tls.create_context()
    if dialect.driver == "pymysql":
        return dialect.connect(**options, ssl_disabled=mode == "DISABLED")
    # Unlike PyMySQL, asyncmy does not negotiate TLS. A context would override an option file's.
    if mode == "PREFERRED" and "read_default_file" not in options:
        try:
            return dialect.connect(**options, **flags, ssl=tls.create_context())
        except dialect.loaded_dbapi.OperationalError as error:
            if error.args[0] != _CANNOT_CONNECT_ERROR:
                raise
    return dialect.connect(**options, **flags)


def _parse_tls_options(url_options: dict[str, Any]) -> TlsOptions:
    # SQLAlchemy has already collected some `ssl_*` options in a dict named `ssl`.
    fields = url_options.get("ssl", {})
    if isinstance(fields, str):
        # As in Airflow's hook, the `ca` of an `ssl` object does not verify the host name.
        is_object = fields.startswith("{")
        fields = (
            {"check_hostname": False, **json.loads(fields)} if is_object else {"required": fields}
        )
    fields = fields | {
        name.removeprefix("ssl_"): value.upper() if name == "ssl_mode" else value
        for name, value in url_options.items()
        if name.startswith("ssl") and name != "ssl"
    }
    try:
        return TlsOptions.model_validate(fields)
    except ValidationError as error:
        detail = error.errors()[0]
        raise ValueError(f"ssl_{detail['loc'][0]}: {detail['msg']}") from None
