"""Quotes arguments for the shells of this system, so that pasting them runs none of the user's text."""

import re
import shlex
import sys
from collections.abc import Iterable

ON_WINDOWS = sys.platform == "win32"
ANY_SHELL, POWERSHELL, COMMAND_PROMPT = "", "PowerShell", "Command Prompt"

_BARE = re.compile(r"[\w./:\\=-]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
# What one of the two Windows shells acts on even between double quotes.
_ACTIVE = re.compile(r"[%$`“”„]")
# Before version 7.3, PowerShell hands such arguments to a program without escaping them.
_MANGLED = re.compile(r'\A\Z|"|\s.*\\\Z', re.DOTALL)


def shell_lines(words: Iterable[str]) -> dict[str, str]:
    """Return a whole command as one line for ANY_SHELL or, where no line serves both on Windows, as one for each.

    Command Prompt is left out if a word holds a line break, which it would take for the start of another command.
    """
    words = list(words)
    if not (ON_WINDOWS and any(map(_MANGLED.search, words))):
        return _lines(words)
    # The words get the program's own quoting, and newer versions are told to pass that on as older ones do.
    escaped = (_for_powershell(_in_double_quotes(word) if _MANGLED.search(word) else word) for word in words)
    return _lines(words) | {POWERSHELL: f"& {{ $PSNativeCommandArgumentPassing = 'Legacy'; {' '.join(escaped)} }}"}


def shell_phrase(words: Iterable[str]) -> str:
    """Return arguments as they stand in a sentence, naming the shell where that matters."""
    lines = _lines(list(words))
    return " or ".join(f"{line} (in {shell})" if shell else line for shell, line in lines.items())


def _lines(words: list[str]) -> dict[str, str]:
    if not ON_WINDOWS:
        return {ANY_SHELL: shlex.join(words)}
    powershell = {POWERSHELL: " ".join(map(_for_powershell, words))}
    if any(map(_CONTROL.search, words)):
        return powershell
    line = " ".join(map(_for_command_prompt, words))
    if any(_ACTIVE.search(word) or _MANGLED.search(word) or _ends_quoted_folder(word) for word in words):
        return powershell | {COMMAND_PROMPT: line}
    return {ANY_SHELL: line}


def _ends_quoted_folder(word: str) -> bool:
    return word.endswith("\\") and not _BARE.fullmatch(word)


def _for_powershell(word: str) -> str:
    # PowerShell takes the typographic single quotes for plain ones.
    return word if _BARE.fullmatch(word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _for_command_prompt(word: str) -> str:
    # With a quotation mark after each %, the text between two of them is never a variable's name.
    return word if _BARE.fullmatch(word) else "%".join(map(_in_double_quotes, word.split("%")))


def _in_double_quotes(text: str) -> str:
    """Quote text as Windows programs read it. A doubled mark, unlike an escaped one, keeps Command Prompt quoting."""
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text).replace('"', '""') + '"'
