"""Files of rows and columns: their cells, candidate tables and word lists."""
