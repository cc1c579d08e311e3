"""Find comment-spam campaigns by exact near-duplicate clustering."""

from typing import TYPE_CHECKING, Any

from microclust.errors import MicroclustError

if TYPE_CHECKING:
    from microclust.library import cluster

__version__ = "0.2.0"
__all__ = ["MicroclustError", "cluster"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and DAG parsing never load numba or Polars.
    if name == "cluster":
        from microclust.library import cluster

        return cluster
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
