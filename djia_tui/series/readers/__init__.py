"""Reading a file. `files` takes it through containers, tables, cells and values, in that order."""
