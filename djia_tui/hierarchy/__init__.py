"""Hierarchical clustering: linkage, neighbour joining and DIANA, and the tree that they give."""
