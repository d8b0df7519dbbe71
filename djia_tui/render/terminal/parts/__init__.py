"""The canvas, and the charts, tables and keys that every picture is built from."""
