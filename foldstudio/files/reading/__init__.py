"""Files to tables: each format gives a grid of cells, and one layout finds the table in it."""
