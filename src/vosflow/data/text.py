"""Reading the lists and settings that people edit."""

from pathlib import Path

from vosflow.data.limits import MAX_TEXT_BYTES
from vosflow.errors import VosflowError


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_TEXT_BYTES:
        raise VosflowError(
            f"{file} is over {MAX_TEXT_BYTES // 10**6} MB. Check that it is the right file."
        )
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise VosflowError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
