"""The control groups that limit this process, as in a container or a batch job."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

MEMBERSHIP, MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def groups(controller: str, membership: str, mount: Path) -> Iterator[tuple[int, Path]]:
    """Each group's version and folder, from the process's own to the root: SLURM and systemd set limits in between."""
    for line in membership.splitlines():
        _, names, path = line.split(":", 2)
        if not names or controller in names.split(","):
            own = PurePosixPath(path.lstrip("/"))
            for group in (own, *own.parents):
                yield (1, mount / controller / group) if names else (2, mount / group)


@cache
def cpu_quotas() -> tuple[int, ...]:
    """Each quota in cores, rounded up. joblib reads only the root's, and its import would slow the launch."""
    quotas = []
    with suppress(OSError):  # only Linux has cgroups
        for version, group in groups("cpu", MEMBERSHIP.read_text(), MOUNT):
            names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if version == 1 else ("cpu.max",)
            with suppress(OSError, ValueError):  # a container hides the groups above it, and "max" is no limit
                allowed, period = (int(word) for name in names for word in (group / name).read_text().split())
                if allowed > 0:
                    quotas.append(math.ceil(allowed / period))
    return tuple(quotas)
