"""A tree and a map of many series as a plain script would make them, with pandas, SciPy and scikit-learn."""

import sys

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.manifold import TSNE


def read(path):
    return np.log(pd.read_csv(path, index_col=0, parse_dates=True)).diff().iloc[1:]


def tree_and_map(returns, tuned=True):
    """A script that has been tuned takes NumPy's correlation, which is many times quicker than pandas'."""
    correlations = np.corrcoef(returns.to_numpy().T) if tuned else returns.corr().to_numpy()
    distances = np.sqrt(np.clip(1 - correlations, 0, 2))
    tree = linkage(squareform(distances, checks=False), "average")
    tsne = TSNE(perplexity=5, early_exaggeration=5, metric="precomputed", init="random", random_state=0)
    return distances, tree, tsne.fit_transform(distances)


if __name__ == "__main__":
    tree_and_map(read(sys.argv[1]), tuned=False)
