"""The terminal back end: the canvas, plots and tables."""
