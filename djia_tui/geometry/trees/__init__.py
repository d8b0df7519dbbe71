"""Distances in, trees out."""
