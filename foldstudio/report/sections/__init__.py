"""Each module here writes a part of the report. Start with first_page.py; report/build.py puts them in order."""
