"""This package turns a study into a document of sentences and tables. Start with build.py.

sections/ and snippets/ write the blocks of document.py, and markup.py renders them as HTML for a browser or a PDF.
"""
