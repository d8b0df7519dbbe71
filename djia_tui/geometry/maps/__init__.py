"""Distances in, points out."""
