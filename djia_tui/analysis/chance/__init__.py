"""Tests of chance: a permutation test of memory for windows and states, and a bootstrap of the tree for series."""
