"""Prints the rows of a Markdown table as they are measured."""


def line(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*titles):
    print()
    line(*titles)
    line("---", *["--:"] * (len(titles) - 1))
