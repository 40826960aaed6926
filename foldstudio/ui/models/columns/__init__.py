"""What the Columns tab shows of each column, and the changes of settings that its choices stand for."""
