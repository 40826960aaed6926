"""The command line's options, which follow from the settings' declarations."""

import argparse
from collections.abc import Collection, Sequence
from typing import NoReturn

from foldstudio.base.errors import InputError
from foldstudio.base.settings.declaration import Declaration, Declared, text
from foldstudio.base.settings.remedy import option_for
from foldstudio.base.version import __version__
from foldstudio.export.request import ExportRequest
from foldstudio.settings.corrections import ColumnSettings
from foldstudio.settings.cover import COVER, CoverSettings
from foldstudio.settings.settings import Settings
from foldstudio.table.read_settings import ReadSettings

WINDOW = "window"
COMMANDS = {
    "inspect": "show what was read from a file",
    "make": "make folds, and write labels, a lookup, a report or a project",
    "audit": "check folds made elsewhere, and score predictions",
    "verify": "check that a project's data is unchanged and its folds are sound",
}
_ONLY_FOR_LABELS = ("out", "lookup", "exact_text")
_DATA = Declaration("The data file", "Where the data is now, if it has moved.", text)
_PARTS = Declaration("Parts", "With several files, each one's part in their order, such as train,test.", text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    if arguments and arguments[0] in COMMANDS:
        parsed = _command_parser(arguments[0]).parse_intermixed_args(arguments[1:])
    else:
        parsed = _window_parser().parse_intermixed_args(arguments)
    # Every option collects its values, so that a second one can be refused.
    for name, declared in {
        **Settings.declarations(),
        **ExportRequest.declarations(),
        "data": _DATA,
        "parts": _PARTS,
    }.items():
        if not declared.repeatable and isinstance(values := getattr(parsed, name, None), list):
            declared.only(values)
            setattr(parsed, name, values[0])
    return parsed


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<9}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="foldstudio",
        usage="foldstudio [FILE ...] [SETTINGS]\n       foldstudio COMMAND FILE [SETTINGS]",
        description="Cross-validation folds that keep each entity whole. Without a command, opens the window.\n\n"
        f"commands (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=WINDOW)
    parser.add_argument("files", nargs="*", metavar="FILE", help="A table, a project, or several parts to audit.")
    parser.add_argument("--version", action="version", version=f"Fold Studio {__version__}")
    _add_study_settings(parser)
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    file = "PROJECT" if command == "verify" else "FILE"
    parser = _Parser(
        prog=f"foldstudio {command}",
        usage=f"%(prog)s {file} [SETTINGS]",
        description=COMMANDS[command].capitalize() + ".",
        allow_abbrev=False,
    )
    parser.set_defaults(command=command)
    parser.add_argument("file", metavar=file)
    if command in ("make", "audit"):
        several = "Further files, if each part has its own, as in train.csv test.csv."
        shown = several if command == "audit" else argparse.SUPPRESS
        parser.add_argument("more_files", nargs="*", default=[], metavar="FILE", help=shown)
    if command == "audit":
        parser.add_argument("--parts", action="append", metavar="NAMES", help=_PARTS.help)
    parser.add_argument("--json", action="store_true", help="Print one JSON object and nothing else.")
    if command != "inspect":
        parser.add_argument("--verbose", action="store_true", help="Print every note, check and score.")
    if command == "verify":
        parser.add_argument("--data", action="append", metavar="FILE", help=_DATA.help)
        vouch = "Vouch that the data of a project of release 1.0.0 was only saved again."
        parser.add_argument("--same-data", action="store_true", help=vouch)
    elif command == "inspect":
        _add_settings(parser, "columns", ColumnSettings)
        _add_settings(parser, "reading", ReadSettings)
    else:
        _add_study_settings(parser, without=("fold_column",) if command == "make" else ())
        _add_settings(parser, "writing", ExportRequest, without=_ONLY_FOR_LABELS if command == "audit" else ())
    return parser


def _add_study_settings(parser: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    _add_settings(parser, "folds and scores", Settings, {*without, *ReadSettings.declarations(), *COVER})
    _add_settings(parser, "the report's heading", CoverSettings)
    _add_settings(parser, "reading", ReadSettings)


def _add_settings(
    parser: argparse.ArgumentParser, title: str, kind: type[Declared], without: Collection[str] = ()
) -> None:
    section = parser.add_argument_group(title)
    for name, declared in kind.declarations().items():
        if name in without:
            continue
        option, help_text = option_for(name), declared.help.replace("%", "%%")
        if declared.is_switch:
            section.add_argument(option, action="store_true", help=help_text)
        else:
            section.add_argument(
                option,
                action="append",
                metavar=declared.metavar or "|".join(declared.choices),
                help=help_text + (" Repeatable." if declared.repeatable else ""),
            )
