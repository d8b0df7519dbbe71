"""The periods. Their table is in every export, so the view adds nothing to the map's report."""

from djia_tui.reports.map import MapReport

of_view = MapReport
