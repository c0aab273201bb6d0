"""`python -m vosflow`."""

from vosflow.cli import script

script()
