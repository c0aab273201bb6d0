"""Run one job. Every rule's shell line is a call of this module."""

import os
import sys

from vosflow.pipeline.launcher import ADDRESS, hand_over

try:
    if os.environ.get(ADDRESS):
        sys.exit(hand_over(sys.argv[1:]))

    from vosflow.pipeline.execution import Execution

    sys.exit(Execution(sys.argv[1:]).run())
except KeyboardInterrupt:
    sys.exit(130)
