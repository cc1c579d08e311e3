"""Decompresses a file, with a limit on its size."""

from collections.abc import Callable, Iterator
from compression import bz2, gzip, lzma, zlib, zstd
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.source import make_truncation_error
from microclust.runtime.scratch_directories import create_scratch_directory

# The magic number and the opener of each format. File names are unreliable.
COMPRESSIONS: dict[str, tuple[bytes, Callable[[Path], BufferedIOBase]]] = {
    "gzip": (b"\x1f\x8b", gzip.GzipFile),
    "zstd": (b"\x28\xb5\x2f\xfd", zstd.ZstdFile),
    "xz": (b"\xfd7zXZ\x00", lzma.LZMAFile),
    "bzip2": (b"BZh91AY&SY", bz2.BZ2File),
}
BUFFER_BYTES = 1 << 20


@contextmanager
def decompress_file(path: Path) -> Iterator[tuple[Path, str | None]]:
    """Yield the path of the decompressed content, and the name of the compression, if any."""
    with path.open("rb") as file:
        head = file.read(16)
    # The fourth byte of bzip2's magic number is the compression level.
    head = b"BZh9" + head[4:] if head.startswith(b"BZh") else head
    for compression, (magic, open_compressed) in COMPRESSIONS.items():
        if head.startswith(magic):
            with open_compressed(path) as source, create_scratch_directory() as directory:
                content_path = directory / "content"
                with content_path.open("wb") as copy:
                    copy.writelines(_read_bounded_blocks(source, path.stat().st_size))
                yield content_path, compression
            return
    yield path, None


def _read_bounded_blocks(source: BufferedIOBase, compressed_size: int) -> Iterator[bytes]:
    max_size = max(limits.BASE_DECOMPRESSED_BYTES, limits.MAX_COMPRESSION_RATIO * compressed_size)
    try:
        while data := source.read(BUFFER_BYTES):
            if source.tell() > max_size:
                base_size = limits.format_byte_size(limits.BASE_DECOMPRESSED_BYTES)
                raise MicroclustError(
                    f"It decompresses to over {base_size} and over {limits.MAX_COMPRESSION_RATIO} "
                    "times its size, which is the limit. If it is a real dump, decompress it first."
                )
            yield data
    except EOFError:
        raise make_truncation_error("the compressed stream has no end marker") from None
    except (OSError, zlib.error, zstd.ZstdError, lzma.LZMAError) as error:
        raise MicroclustError(f"Its compressed data is corrupt: {error}") from None
