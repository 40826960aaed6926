"""The project file, which stores the settings and the folds. Start with project.py."""
