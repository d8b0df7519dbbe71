"""The memory guard sees every limit on the process."""

import subprocess
import sys

import pytest

from djia_tui.runtime.memory import cgroup_room

GB = 10**9


def group(folder, version, limit, used, cached=0):
    folder.mkdir(parents=True, exist_ok=True)
    if version == 1:
        files = {"limit_in_bytes": limit or 2**63 - 4096, "usage_in_bytes": used}
    else:
        files = {"max": limit or "max", "high": "max", "current": used}
    stat = f"inactive_file 0\ntotal_inactive_file {cached}" if version == 1 else f"anon 7\ninactive_file {cached}"
    for name, text in (files | {"stat": stat}).items():
        (folder / f"memory.{name}").write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("version", "membership"), [(1, "5:cpu,cpuacct:/other\n4:memory:/slurm/job/step\n0::/"), (2, "0::/slurm/job/step")]
)
def test_the_tightest_group_between_the_process_and_the_root_counts(tmp_path, version, membership):
    root = tmp_path / ("memory" if version == 1 else "")
    group(root, version, 22 * GB, 2 * GB)
    group(root / "other", version, 1, 0)
    group(root / "slurm/job", version, 4 * GB, 4 * GB, cached=GB)
    group(root / "slurm/job/step", version, None, GB)
    assert min(cgroup_room(membership, tmp_path)) == GB


def test_a_container_sees_its_own_group_as_the_root(tmp_path):
    group(tmp_path / "memory", 1, 3 * GB, GB)
    assert list(cgroup_room("4:memory:/docker/1f2e", tmp_path)) == [2 * GB]


def test_the_limit_at_which_systemd_throttles_counts(tmp_path):
    group(tmp_path / "user.slice", 2, None, GB)
    (tmp_path / "user.slice/memory.high").write_text(f"{2 * GB}\n")
    assert list(cgroup_room("0::/user.slice", tmp_path)) == [GB]


def test_a_limit_on_address_space_counts():
    code = f"""
import resource
from djia_tui.runtime.memory import available_memory
resource.setrlimit(resource.RLIMIT_AS, ({GB}, {GB}))
print(available_memory())
"""
    assert 0 < int(subprocess.check_output([sys.executable, "-c", code])) < GB
