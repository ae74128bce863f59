"""Indices into samples."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
NONE = -1
