"""How much memory this process may still take."""

from contextlib import suppress
from pathlib import Path

_CGROUP_FILES = (("memory.max", "memory.current"), ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"))


def available_memory() -> int:
    """The least of what the machine, the container and the process's own limits leave."""
    import resource

    import psutil

    room = [psutil.virtual_memory().available]
    used = psutil.Process().memory_info()
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            room.append(limit - taken)
    root = Path("/sys/fs/cgroup")
    for limit_file, usage_file in _CGROUP_FILES:
        with suppress(OSError, ValueError):
            stat = dict(line.split() for line in (root / limit_file).with_name("memory.stat").read_text().splitlines())
            usage = int((root / usage_file).read_text()) - int(stat.get("inactive_file", 0))
            room.append(int((root / limit_file).read_text()) - usage)
    return max(0, min(room))
