"""Every combination of some settings on some series, ranked."""
