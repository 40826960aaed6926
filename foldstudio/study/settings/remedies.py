"""Keeps a finding from offering a change that the study's settings would refuse."""

from dataclasses import replace
from typing import Any

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import CHOOSE, Remedy
from foldstudio.study.settings.applicability import applicable_settings, refuse_senseless
from foldstudio.study.settings.settings import Settings


def with_open_remedies(finding: Finding, settings: Settings) -> Finding:
    return replace(finding, remedies=tuple(one for one in finding.remedies if _is_open(one, settings)))


def _is_open(remedy: Remedy, settings: Settings) -> bool:
    # Naming a fold column starts an audit, which leaves behind the settings that are for making folds.
    if remedy.setting not in Settings.declarations() or remedy.setting == "fold_column":
        return True
    if remedy.value is CHOOSE:
        return remedy.setting in applicable_settings(settings)
    change: dict[str, Any] = {remedy.setting: remedy.value}
    try:
        refuse_senseless(replace(settings, **change))
    except InputError:
        return False
    return True
