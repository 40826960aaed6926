"""How settings are declared, and the kinds of value that they take. Start with declaration.py."""
