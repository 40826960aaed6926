"""A sheet's original cells, and the columns derived from them: IDs, numbers, classes, dates."""
