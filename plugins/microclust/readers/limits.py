"""Input limits. Each is far above real use, and bounds memory, disk space or time."""

MAX_COMMENT_CHARACTERS = 200_000
MAX_RECORD_BYTES = 8 << 20
MAX_RECORDS = 2**32 - 1
MAX_COLUMNS = 1_000
MAX_NESTING_DEPTH = 100

# The decompressed size limit is max(BASE_DECOMPRESSED_BYTES, MAX_COMPRESSION_RATIO * file_size).
BASE_DECOMPRESSED_BYTES = 256 << 20
MAX_COMPRESSION_RATIO = 200

# A row group and a workbook are each loaded whole.
MAX_ROW_GROUP_BYTES = 2 << 30
MAX_WORKBOOK_BYTES = 1 << 30
MAX_SHEET_CELLS = 30_000_000

MAX_REJECTED_PERCENT = 10
# Above this many rejects, MAX_REJECTED_PERCENT is enforced before the end of the dump.
FAIL_FAST_REJECT_COUNT = 100_000


def format_byte_size(size: int) -> str:
    return f"{size >> 30} GiB" if size % (1 << 30) == 0 else f"{size >> 20:,} MiB"
