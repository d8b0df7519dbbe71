"""Multidimensional scaling: classical, metric and Sammon's."""
