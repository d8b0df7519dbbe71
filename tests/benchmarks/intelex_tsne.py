"""Times scikit-learn-intelex's t-SNE. It is a script, because that library can abort its process."""

import pickle
import sys
import time
from pathlib import Path

from sklearnex.manifold import TSNE

file = Path(sys.argv[1])
data, options, repeats = pickle.loads(file.read_bytes())
TSNE(**options).fit(data[:200, :200].copy())
times = []
for _ in range(repeats):
    copy, began = data.copy(), time.perf_counter()
    points = TSNE(**options).fit_transform(copy)
    times.append(time.perf_counter() - began)
file.write_bytes(pickle.dumps((min(times), points)))
