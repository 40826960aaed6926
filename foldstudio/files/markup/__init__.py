"""Reads the HTML and SpreadsheetML that reporting systems save as .xls. Nothing in them is fetched, run or expanded."""
