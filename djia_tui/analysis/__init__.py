"""The staged, cached pipeline and what is built on it."""
