"""Settings and a table become a plan with its audit; the project file stores it."""
