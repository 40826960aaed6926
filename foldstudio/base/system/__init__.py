"""What differs between operating systems: child processes, shells and libraries. Start with child_process.py."""
