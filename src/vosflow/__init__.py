"""Find the moving object in a video with no annotation."""

from typing import TYPE_CHECKING, Any

from vosflow.errors import VosflowError

if TYPE_CHECKING:
    from vosflow.segmenting import segment

__all__ = ["VosflowError", "segment"]


def __getattr__(name: str) -> Any:
    # Imported on first use, as every job and `vosflow --help` import this file.
    if name == "segment":
        from vosflow.segmenting import segment

        return segment
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
