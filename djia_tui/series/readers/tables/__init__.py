"""Where a table's header, dates and series are."""
