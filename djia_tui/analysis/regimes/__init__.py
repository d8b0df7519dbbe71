"""Volatility regimes: a label for each row, from that row and earlier ones."""
