"""The command line. Start with main.py, which parses with arguments.py, runs commands.py and prints text.py."""
