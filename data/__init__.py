"""Makes this folder importable as djia_tui.data."""
