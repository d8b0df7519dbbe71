import numpy as np
import pytest

from djia_tui.distances.matrices import read_only
from djia_tui.distances.screening import flawless
from djia_tui.runtime.progress import no_callback


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_it_clears_exactly_the_valid_matrices(dtype):
    random, cleared = np.random.default_rng(0), 0
    for _ in range(2000):
        size = random.integers(1, 40)
        matrix = np.triu(random.integers(0, 3, (size, size)), 1).astype(dtype)
        matrix += matrix.T
        for i, j in random.integers(size, size=(random.integers(3), 2)):
            matrix[i, j] = random.choice([np.nan, np.inf, -1, 1, 2, np.nextafter(dtype(2), dtype(3))])
            matrix[j, i] = random.choice([matrix[i, j], matrix[j, i]])
        valid = np.isfinite(matrix).all() and matrix.min() >= 0 and (matrix == matrix.T).all()
        assert flawless(read_only(matrix), no_callback) == (valid and not matrix.diagonal().any())
        cleared += valid
    assert 500 < cleared < 1500
