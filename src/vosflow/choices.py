"""Names that the command line offers. They are here so that `--help` need not import pydantic."""

from typing import Literal

Method = Literal["track", "choo", "wang", "chain"]
Quality = Literal["fast", "balanced", "best"]
