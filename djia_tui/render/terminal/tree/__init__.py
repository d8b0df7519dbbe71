"""Dendrograms, and the tables of their clusters."""
