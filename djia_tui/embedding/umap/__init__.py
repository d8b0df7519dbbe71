"""UMAP, by umap-learn in a child process."""
