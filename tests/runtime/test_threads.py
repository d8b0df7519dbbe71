"""How many cores are used."""

import os

import pytest

from djia_tui.runtime import cgroups
from djia_tui.runtime.blocks import threads

V1 = {"cpu/cpu.cfs_period_us": "100000"}


@pytest.fixture(autouse=True)
def six_cores(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(6), raising=False)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cgroups, "MOUNT", tmp_path)
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    cgroups.cpu_quotas.cache_clear()
    yield
    cgroups.cpu_quotas.cache_clear()


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 6),
        ("0::/job/step", {"job/cpu.max": "300000 100000", "job/step/cpu.max": "max 100000"}, 3),
        ("3:cpu,cpuacct:/docker/hidden", V1 | {"cpu/cpu.cfs_quota_us": "400000"}, 4),
        ("3:cpu,cpuacct:/", V1 | {"cpu/cpu.cfs_quota_us": "-1"}, 6),
    ],
)
def test_a_cpu_quota_is_honoured(tmp_path, membership, files, expected):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert threads() == expected


@pytest.mark.parametrize(("asked", "expected"), [("1", 1), ("3", 3), ("64", 6), ("", 6)])
def test_the_users_own_limit_is_honoured(monkeypatch, asked, expected):
    monkeypatch.setenv("NUMBA_NUM_THREADS", asked)
    assert threads() == expected
