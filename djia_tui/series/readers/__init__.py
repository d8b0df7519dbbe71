"""Reading a user's file: bytes (sources), tables (delimited, workbook, parquet), their layout, then one series."""
