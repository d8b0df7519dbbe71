import gzip

import numpy as np
import pandas as pd
import pytest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.known import known_on
from djia_tui.series.loading import load, with_labels
from djia_tui.series.series import Origin
from djia_tui.storage.files import inputs_of, write_files

DAYS = pd.bdate_range("2020-01-01", periods=300)


def panel(*names):
    walks = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, (len(DAYS), len(names))).cumsum(0))
    return load(pd.DataFrame(walks, DAYS, names), kind="prices")


@pytest.fixture
def read(tmp_path):
    def read(text, data=None, **options):
        (path := tmp_path / "own.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return with_labels(data or panel("AA", "BB", "NA"), path, **options).labels

    return read


def as_dict(labels):
    return dict(zip(labels.keys.tolist(), labels.values.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("name,sector\nAA,oil\nBB,big banks\nNA,oil\n", "sector"),
        ("name;sector\n\nAA;oil\nBB;big banks\nNA;oil\nAA;oil\n", "sector"),
        ("My sectors\nname\tsector\nAA\toil\nBB\tbig banks\nNA\toil\n", "sector"),
        (",sector\nAA,oil\nBB,big banks\nNA,oil\n", "sector"),
        ("NA,oil\nAA,oil\nBB,big banks\n", "label"),
        (gzip.compress(b"\xef\xbb\xbfname,sector\nAA,oil\nBB,big banks\nNA,oil\n"), "sector"),
    ],
)
def test_words_by_name(read, text, title):
    labels = read(text)
    assert (labels.title, as_dict(labels)) == (title, {"AA": "oil", "BB": "big banks", "NA": "oil"})


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
def test_other_containers(tmp_path, ending):
    frame, path = pd.DataFrame({"day": DAYS[:3], "vix": [1.5, 2, 3]}), tmp_path / f"own.{ending}"
    (frame.to_excel if ending == "xlsx" else frame.to_parquet)(path, index=False)
    labels = load(labels=path).labels
    assert (labels.title, as_dict(labels)) == ("vix", dict(zip(DAYS[:3].date, [1.5, 2, 3], strict=True)))


def test_tickers_that_are_numbers_are_names(read):
    labels = read("600000,bank\n000001,oil\n", panel("600000", "000001"))
    assert as_dict(labels) == {"600000": "bank", "000001": "oil"}


def test_weights_and_extra_columns(read):
    labels = read("name;sector;Weight;isin\nAA;oil;0,25;x\nBB;gas;0,75;y\n")
    assert labels.weights.tolist() == [0.25, 0.75] and "isin" in labels.notes[0]
    alone = read("name,weight\nAA,25%\nBB,75%\n")
    assert alone.weights.tolist() == alone.values.tolist() == [25, 75] and not alone.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("name\nAA\nBB\n", "two columns"),
        ("name,sector\n", "no labels"),
        ("name,sector\nAA,oil\nAA,gas\n", "line 3, 'AA' comes again"),
        ("name,sector\nXX,oil\n", "None of its names"),
        ("name,sector\nAA,\nXX,oil\n", "blank"),
        ("date,x\n1990-01-01,1\n1990-01-02,2\n", "labels no row"),
        (
            "date,x\n2020-01-01,1\n2020-01-02,2\n2020-01-03,2\n2020-01-06,2\n2020-01-07,2o\n",
            "line 6, '2o' is not a number",
        ),
        ('{"AA": "oil"}', "JSON"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=f"own.csv.*{message}"):
        read(text)


def test_date_order_serves_labels_of_the_bundled_data(tmp_path):
    (path := tmp_path / "own.csv").write_text("01/02/2020,a\n03/04/2020,b\n")
    with pytest.raises(ChoiceNeeded):
        load(labels=path)
    data = load(labels=path, date_order="dmy")
    assert data.bundled and str(data.labels.keys[0]) == "2020-02-01"
    assert load(**vars(data.origin)).labels.fingerprint == data.labels.fingerprint


def test_labels_travel_with_the_data_and_are_never_overwritten(tmp_path):
    (path := tmp_path / "own.csv").write_text("date,x\n2008-01-02,1\n2008-01-03,2\n")
    data = load(labels=path)
    assert data.bundled and data.key == load().key and data.origin == Origin(labels=str(path))
    assert known_on(data, "2009").labels is data.labels
    with pytest.raises(InputError, match="never written over"):
        write_files(tmp_path, {"own.csv": ""}, True, inputs_of(data.origin))


def test_from_memory():
    data = panel("AA", "BB")
    assert as_dict(with_labels(data, {"AA": "oil", "BB": None}).labels) == {"AA": "oil", "BB": ""}
    labels = with_labels(data, pd.Series(np.arange(300.0), DAYS, name="n")).labels
    assert labels.title == "n" and labels.on_rows(data.dates).tolist() == list(range(300))
    undated = load(np.arange(1.0, 50), kind="levels", labels={2: 5.0, 3: 6.0})
    np.testing.assert_array_equal(undated.labels.on_rows(undated.dates)[:4], [np.nan, 5, 6, np.nan])
    with pytest.raises(InputError, match="not this list"):
        with_labels(data, ["oil"])


@pytest.mark.parametrize(("frequency", "period"), [("MS", "M"), ("ME", "M"), ("QE", "Q"), ("YS", "Y")])
def test_a_month_labels_its_own_days_however_it_is_dated(frequency, period):
    dates = pd.date_range("2019-01-01", "2022-12-31", freq=frequency)
    data = with_labels(panel("AA", "BB"), pd.Series(dates.to_period(period).asi8, dates))
    assert data.labels.on_rows(data.dates).tolist() == DAYS.to_period(period).asi8.tolist()


def test_sparse_labels(read):
    def on(text, *times):
        return read(text).on_rows(np.array(times, "M8")).tolist()

    days = np.arange("2020-01-02", "2020-01-25", dtype="M8[D]")
    assert on("2020-01-03,calm\n2020-01-10,wild\n", *days) == ["", *["calm"] * 7, *["wild"] * 15]
    assert on("2020-01-03,a\n2020-01-10,b\n2020-01-17,c\n", *days) == ["", *"a" * 7, *"b" * 7, *"c" * 7, ""]
    assert np.nansum(on("2020-01-03,5\n2020-01-10,7\n2020-01-13,2\n", *days)) == 14
    assert on("2020-01-02,a\n2020-01-03,b\n", "2020-01-02T09:30", "2020-01-02T16:00", "2020-01-03T09:30") == [*"aab"]
