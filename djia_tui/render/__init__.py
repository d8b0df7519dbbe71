"""Results in, Rich renderables out."""
