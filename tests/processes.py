"""Waiting for processes to end."""

from contextlib import suppress

import psutil


def ends(process, seconds):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    with suppress(psutil.NoSuchProcess):
        polls = range(20 * seconds)
        return any(psutil.wait_procs([process], 0.05)[0] or process.status() == psutil.STATUS_ZOMBIE for _ in polls)
    return True
