"""Classical MDS (Torgerson, 1952): the leading eigenvectors of the double-centred squared distances."""

from collections.abc import Callable

import numpy as np
lazy from sklearn.decomposition import KernelPCA

from djia_tui.distances.matrices import largest, read_only, unit_scale
from djia_tui.distances.protocol import Distances
from djia_tui.embedding.fit import Fit
from djia_tui.embedding.mds.landmarks import Landmarks
from djia_tui.runtime.blas import one_blas_thread
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

_STAGE = "Main axes"
_MOST_ROUNDS = 60
_SPARE_VECTORS = 1
_MOST_BY_LAPACK = 100
"""Up to this size, finding every eigenvector is quicker than Lanczos."""
_LANDMARKS = 512


def classical(distances: Distances, *, dims: int, callback: ProgressCallback) -> Fit:
    if distances.has_matrix:
        points, notes = principal_coordinates(distances.dense(), dims, callback), []
    else:
        landmarks = Landmarks(distances, _LANDMARKS, callback)
        points, notes = _triangulated(landmarks, dims, callback), [landmarks.note]
    used = int(points.any(axis=0).sum())
    if used < dims:
        notes.append(
            f"These distances fill only {used} of the {dims} axes; an axis with no positive eigenvalue is zero."
        )
    return Fit(points, notes=notes)


def _triangulated(landmarks: Landmarks, dims: int, callback: ProgressCallback) -> np.ndarray:
    """Landmark MDS (de Silva and Tenenbaum, 2004), which is kernel PCA with the kernel −d²/2."""
    scale, model = unit_scale(landmarks.matrix.max()), KernelPCA(dims, kernel="precomputed", eigen_solver="dense")

    def place(rows: np.ndarray) -> np.ndarray:
        return model.transform(np.square(rows * scale) / -2) / scale

    callback(Progress(_STAGE))
    with one_blas_thread():
        model.fit(np.square(landmarks.matrix * scale) / -2)
        return landmarks.extended(place(landmarks.matrix), place, callback)


def principal_coordinates(
    distances: np.ndarray,
    dims: int,
    callback: ProgressCallback = no_callback,
    ceiling: float | None = None,
    tolerance: float = 1e-9,
) -> np.ndarray:
    """The N×dims classical map, with distances above `ceiling` counted as that. An axis with no variance is zero."""
    distances, n = read_only(distances), len(distances)
    if ceiling is None:
        ceiling = largest(distances, callback)
    scale, blocks = unit_scale(ceiling), row_blocks(n, n, 2 * BLOCK_WORK)

    def gram_times(vectors: np.ndarray) -> np.ndarray:
        centred, images = vectors - vectors.mean(axis=1, keepdims=True), np.empty_like(vectors)
        each_block(
            lambda rows: _squares_times(distances, rows.start, rows.stop, ceiling, scale, centred, images),
            blocks,
            _STAGE,
            lambda _: callback(Progress(_STAGE)),
        )
        return (images.mean(axis=1, keepdims=True) - images) / 2

    if n > _MOST_BY_LAPACK:
        values, vectors = _lanczos(gram_times, n, dims, tolerance)
    else:
        gram = np.square(np.minimum(distances, ceiling, dtype=float) * scale) / -2
        gram -= gram.mean(axis=0)
        spectrum, basis = np.linalg.eigh(gram - gram.mean(axis=1, keepdims=True))
        values, vectors = spectrum[::-1][:dims], basis.T[::-1][:dims]
    # Rounding the distances leaves eigenvalues of about this size where there should be none.
    real = values > values[0] * max(1e-13, float(np.finfo(distances.dtype).eps))
    points = np.zeros((n, dims))
    points[:, : real.sum()] = vectors[real].T * np.sqrt(values[real]) / scale
    return points


def _lanczos(
    times: Callable[[np.ndarray], np.ndarray], n: int, count: int, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Block Lanczos, with vectors as rows. A block finds repeated eigenvalues, and shares each pass over the matrix.

    Products go through einsum, because BLAS would leave its threads spinning on the cores that the kernels need.
    """
    width = min(n, count + _SPARE_VECTORS)
    basis, images, projected = np.empty((0, n)), np.empty((0, n)), np.empty((0, 0))
    residuals = np.random.default_rng(0).standard_normal((width, n))
    for _ in range(_MOST_ROUNDS):
        known = len(basis)
        for direction in residuals:
            basis = _extended(basis, direction)
        if len(basis) == known:
            break
        images = np.concatenate([images, times(basis[known:])])
        earlier, projected = projected, np.zeros((len(basis), len(basis)))
        projected[:known, :known] = earlier
        projected[known:] = np.einsum("an,bn->ab", images[known:], basis)
        spectrum, ritz = np.linalg.eigh(projected)
        values, ritz = spectrum[::-1][:width], ritz.T[::-1][:width]
        vectors = np.einsum("ab,bn->an", ritz, basis)
        residuals = np.einsum("ab,bn->an", ritz, images) - values[:, None] * vectors
        allowed = np.maximum(tolerance * np.abs(values), 1e-14 * np.abs(spectrum).max())
        if (np.linalg.norm(residuals, axis=1) <= allowed)[:count].all():
            break
    return values[:count], vectors[:count]


def _extended(basis: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Adds `direction` to an orthonormal basis as a new row, unless the basis already spans it."""
    before = np.square(direction).sum()
    for _ in range(2):  # a single pass of Gram-Schmidt leaves rounding errors that grow
        direction = direction - np.einsum("a,an->n", np.einsum("an,n->a", basis, direction), basis)
    after = np.square(direction).sum()
    return np.concatenate([basis, direction[None] / np.sqrt(after)]) if after > 1e-16 * before else basis


@kernel(fastmath={"reassoc", "contract", "nsz", "nnan"})
def _squares_times(
    distances: np.ndarray, first: int, last: int, ceiling: float, scale: float, vectors: np.ndarray, images: np.ndarray
) -> None:
    for i in range(first, last):
        row = distances[i]
        for v in range(len(vectors)):
            vector, total = vectors[v], 0.0
            for j in range(len(row)):
                distance = min(row[j], ceiling) * scale
                total += distance * distance * vector[j]
            images[v, i] = total
