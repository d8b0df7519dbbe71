"""What waits until the first picture is up."""

import gc
import sys
import time
from collections.abc import Callable


def after_first_picture(say: Callable[[str], None]) -> None:
    _favour_keys()
    _warm_umap(say)


def _favour_keys() -> None:
    # A key needs the interpreter many times, and would wait Python's usual 5 ms for each.
    sys.setswitchinterval(0.0005)
    # Collections become short: small, and blind to the libraries' objects.
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)


def _warm_umap(say: Callable[[str], None]) -> None:
    """Returns when it is ready. Only compiling is worth a word: a plain start takes a few seconds."""
    from djia_tui.embedding.umap.process import driver

    driver.warm_up()
    while driver.status() == "starting":
        time.sleep(0.25)
    if driver.status() == "compiling":
        say("compiling UMAP, once")
        driver.wait_ready()
        say("")
