"""Names for the arrays that pass between modules."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Frame: TypeAlias = NDArray[np.uint8]
"""(height, width, 3), RGB."""

Mask: TypeAlias = NDArray[np.bool_]
"""(height, width), true on the foreground."""

Heatmap: TypeAlias = NDArray[np.float32]
"""(height, width), from 0 to 1."""

Flow: TypeAlias = NDArray[np.float32]
"""(height, width, 2): x and y displacement, in pixels of the array's own grid."""

Boxes: TypeAlias = NDArray[np.float32]
"""(n, 4), or (4,) for one box: left, top, right, bottom in pixels, right and bottom exclusive."""
