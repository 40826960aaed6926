"""The report's sections. Start with first_page.py; report/build.py puts them in order."""
