"""Audits parts that are kept in separate files, such as train.csv and test.csv, by stacking them into one table."""
