"""The Matplotlib back end, for manuscripts. Matplotlib is imported only when a figure is written."""
