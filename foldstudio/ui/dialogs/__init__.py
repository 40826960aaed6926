"""This package holds the windows that open over the main one. Start with import_dialog.py or export_dialog.py."""
