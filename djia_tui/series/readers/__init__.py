"""Reading a file: sources, formats, layout, columns, rows, and tidying, in that order. `files` runs them."""
