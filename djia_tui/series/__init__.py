"""A dated series: reading, the calendar, periods and their summaries."""
