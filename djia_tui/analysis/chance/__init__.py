"""The permutation test of memory, and its surrogate series."""
