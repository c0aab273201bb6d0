"""Progress bars that are lively on a terminal and sparing in a log."""

import sys
from typing import Any

from tqdm import tqdm


def progress(description: str, total: int, unit: str, **options: Any) -> "tqdm[Any]":
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(desc=description, total=total, unit=unit, mininterval=interval, **options)
