"""t-SNE (van der Maaten and Hinton, 2008)."""
