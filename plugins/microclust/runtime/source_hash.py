"""Cache keys for artifacts that are derived from the package's own code and data files."""

from functools import cache
from pathlib import Path

from xxhash import xxh3_64

_PACKAGE_DIRECTORY = Path(__file__).parent.parent


@cache
def compute_source_hash(subpackage: str) -> str:
    """Hash every file in `subpackage` and in `runtime`, which it may depend on."""
    return hash_directories(_PACKAGE_DIRECTORY / subpackage, _PACKAGE_DIRECTORY / "runtime")


def hash_directories(*directories: Path) -> str:
    """Hash the relative path and content of every file under `directories`, except bytecode."""
    digest = xxh3_64()
    for directory in directories:
        for path in sorted(directory.rglob("*")):
            relative_path = path.relative_to(directory)
            if path.is_file() and "__pycache__" not in relative_path.parts:
                digest.update(relative_path.as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()
