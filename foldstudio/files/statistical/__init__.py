"""Reads and writes the data files of SPSS, Stata and SAS.

pyreadstat reads each file's dictionary. The rows of SPSS, Stata and SAS transport files are fixed-width records, which
NumPy reads and widens as bytes, so that a labelled copy keeps every storage type and missing code.
"""
