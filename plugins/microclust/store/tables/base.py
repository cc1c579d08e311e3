"""The `MetaData`, and the types and limits that the tables share."""

from sqlalchemy import MetaData, String

IDS_PER_RUN = 10**9
"""Ids of clusters, families and topics count up from the run's id times this."""

Label = String(16)
"""One of a few fixed values."""

MAX_BLOB_BYTES = 4_000_000
"""Stays under MySQL's default packet limit after escaping."""

metadata = MetaData()
