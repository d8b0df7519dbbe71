"""Getting umap-learn ready before it is asked for."""

import time
from collections.abc import Callable


def warm_umap(say: Callable[[str], None]) -> None:
    """Returns when it is ready. Only compiling is worth a word: a plain start takes a few seconds."""
    from djia_tui.geometry.maps import umap

    umap.warm_up()
    while umap.status() == "starting":
        time.sleep(0.25)
    if umap.status() == "compiling":
        say("compiling UMAP, once")
        umap.wait_ready()
        say("")
