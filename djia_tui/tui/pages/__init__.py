"""A page for each view. Each is imported when first shown, so none delays the map."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from djia_tui.reports import VIEWS
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session


def _page(name: str, session: Session) -> Page:
    """Imports and builds a view's page by name: `tree` gives `TreePage` from tree.py."""
    return getattr(import_module(f"{__name__}.{name}"), f"{name.title()}Page")(session)


PAGES: dict[str, Callable[[Session], Page]] = {name: partial(_page, name) for name in VIEWS}
