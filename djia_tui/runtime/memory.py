"""How much memory this process may still take."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
lazy import resource

lazy import psutil

from djia_tui.runtime import cgroups


class _Controller(NamedTuple):
    """Where one version of cgroups keeps its figures."""

    limits: tuple[str, ...]
    usage: str
    reclaimable: str


_CGROUP_V1 = _Controller(("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_inactive_file")
_CGROUP_V2 = _Controller(("memory.max", "memory.high"), "memory.current", "inactive_file")


def available_memory() -> int:
    """The least of what the machine, the process's cgroups and its own limits leave."""
    room = [psutil.virtual_memory().available]
    used = psutil.Process().memory_info()
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            room.append(limit - taken)
    with suppress(OSError):  # only Linux has cgroups
        room += cgroup_room(cgroups.MEMBERSHIP.read_text(), cgroups.MOUNT)
    return max(0, min(room))


def cgroup_room(membership: str, mount: Path) -> Iterator[int]:
    """The bytes left under each memory limit of the process's cgroups."""
    for version, group in cgroups.groups("memory", membership, mount):
        controller = _CGROUP_V1 if version == 1 else _CGROUP_V2
        for limit in controller.limits:
            with suppress(OSError, ValueError):  # a container hides the groups above it, and "max" is no limit
                yield _room(group, limit, controller)


def _room(group: Path, limit: str, controller: _Controller) -> int:
    allowed, used = (int((group / name).read_text()) for name in (limit, controller.usage))
    stat = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
    return allowed - used + int(stat.get(controller.reclaimable, 0))
