"""This package is the desktop window. Start with models/session.py for its state, and main_window.py for its layout.

models/ decides what to show, without Qt. panels/, tabs/ and dialogs/ show it with widgets/.
worker.py runs long jobs.
"""
