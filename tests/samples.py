"""Values that are hard to analyse."""

import numpy as np

from tests.walks import walk

AWKWARD = {
    "flat": np.full(400, 7.0),
    "zero": np.zeros(400),
    "huge": walk(400).values * 1e300,
    "tiny": walk(400).values * 1e-300,
    "signed": walk(400).values - 100,
    "two rows": [1.0, 2.0],
}
