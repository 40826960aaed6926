"""One view of each column: what its heading suggests, and what its cells hold."""
