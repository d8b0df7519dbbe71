"""The default map as a plain script would draw it, with pandas, SciPy, scikit-learn and plotext."""

from importlib.resources import files

import pandas as pd
import plotext as plt
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import TSNE

closes = pd.read_csv(files("djia_tui.data") / "djia.csv", index_col=0, parse_dates=True)["close"]
closes = closes.reindex(pd.bdate_range("1959-12-28", "2021-03-12")).interpolate()
scores = ((closes - closes.mean()) / closes.std()).to_numpy()
distances = squareform(pdist(scores[: len(scores) // 60 * 60].reshape(-1, 60), "canberra"))
points = TSNE(perplexity=5, early_exaggeration=5, metric="precomputed", init="random").fit_transform(distances)
plt.figure.draw(plt.figure.signal(*points.T.tolist(), marker=plt.marker("●")))
print(plt.figure.build().string())
