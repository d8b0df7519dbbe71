"""Regimes beside hmmlearn and an EWMA in classes: skill, switches, accuracy and time."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

import djia_tui as dj
from djia_tui.analysis.regimes import labels
from djia_tui.analysis.regimes.hmm import STAYING_COUNTS, StudentHMM
from djia_tui.analysis.regimes.moves import refits, squared_moves
from djia_tui.analysis.regimes.skill import classes_of
from djia_tui.analysis.regimes.walk_forward import sticky_labels
from tests.benchmarks.harness import Row, simulated, timed
from tests.regime_series import balanced_accuracy, two_states

WORLD = Path(__file__).parents[3] / "shared" / "panels" / "world_indices.csv.gz"
SETTLING, AHEAD = 1001, 20


def afresh(series, states=3):
    labels.forget()
    return dj.regimes(series, states)


def scores(series, found):
    """Skill, and switches a year, worked out apart from the product's own."""
    ahead = np.log((pd.Series(np.log(series.values)).diff() ** 2).rolling(AHEAD).mean().shift(-AHEAD))
    ahead, found = ahead.iloc[SETTLING:-AHEAD], found[SETTLING:-AHEAD]
    return 1 - (ahead - ahead.groupby(found).transform("mean")).var() / ahead.var(), 252 * np.mean(np.diff(found) != 0)


def hmmlearn_labels(series, states=3):
    """Gaussian states, with our refits, start, prior and rule. It has no filter, so that is its forward pass."""
    from hmmlearn import _hmmc
    from hmmlearn.hmm import GaussianHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    moves = 100 * np.diff(np.log(series.values), prepend=np.log(series.values[0]))[:, None]
    probabilities = np.full((len(moves), states), np.nan)
    for row, following in refits(squared_moves(series)):
        start = StudentHMM.initial(moves[: row + 1, 0] ** 2, states)
        prior = 1.01 + STAYING_COUNTS * np.eye(states)
        model = GaussianHMM(
            states, transmat_prior=prior, n_iter=20, params="tmc", init_params="", implementation="scaling"
        )
        model.startprob_, model.transmat_ = np.full(states, 1 / states), start.transitions
        model.means_, model.covars_ = np.zeros((states, 1)), start.variances[:, None]
        model.fit(moves[: row + 1])
        densities = model._compute_likelihood(moves[:following]) + 1e-300
        forward = _hmmc.forward_scaling(model.startprob_, model.transmat_, densities)[1]
        probabilities[row:following] = forward[row:, np.argsort(model.covars_.ravel())]
    return sticky_labels(probabilities)


def against(name, ours, peer, peer_name, target, detail="", good=True, case=""):
    """A row whose ratio is that of two scores. Higher is better, so what they leave short of 1 is compared."""
    return Row(name, 1 - ours, 1 - peer, peer_name, target, detail, good, "", case)


def rows(full):
    dow = dj.load()
    ours, found = timed(lambda: afresh(dow), 5)
    peer, theirs = timed(lambda: hmmlearn_labels(dow), 1, warm=False)
    (skill, switches), (peer_skill, peer_switches) = scores(dow, found.labels), scores(dow, theirs)
    detail = f"skill {skill:.3f} at {switches:.1f} switches a year, against {peer_skill:.3f} at {peer_switches:.1f}"
    good = skill >= 0.33 and switches <= 4
    yield Row("regimes, the Dow's walk forward", ours, peer, "hmmlearn with the same refits", 10, detail, good)
    detail = f"skill {skill:.3f}; the target is 0.33"
    yield against("regimes, the Dow, 1 − skill", skill, peer_skill, "hmmlearn", None, detail, skill >= 0.33)
    yield Row(
        "regimes, switches a year", switches, peer_switches, "hmmlearn", None, "the target is 4", switches <= 4, ""
    )

    runs = [two_states(10_000, seed) for seed in range(8)]
    accuracy = np.mean([balanced_accuracy(afresh(series, 2).labels, truth) for series, truth in runs])
    detail = f"balanced accuracy {accuracy:.3f}"
    yield against("regimes, errors on two known states", accuracy, 0.9, "the target, 0.90", 1, detail)

    small, large = simulated(100_000), simulated(1_000_000)
    few, many = (
        timed(lambda: afresh(small).skill, 2)[0],
        timed(lambda: afresh(large).skill, 1, warm=False)[0],
    )
    yield Row("regimes, a million rows", many, 12 * few, "12 times 100,000 rows", 1, f"{many / few:.1f} times")

    for series in dj.load(WORLD, column="all").members if WORLD.exists() else ():
        found = afresh(series)
        skill, switches = scores(series, found.labels)
        baseline, its_switches = scores(series, classes_of(found.forecast.ewma, found.labelling.squares, 3))
        detail = f"skill {skill:.3f} at {switches:.1f} switches a year, against {baseline:.3f} at {its_switches:.1f}"
        name = "regimes, 12 indices, 1 − skill"
        yield against(name, skill, baseline, "an EWMA in three classes", None, detail, case=series.name)
