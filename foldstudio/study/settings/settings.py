"""All the settings of a study, put together from one class for each topic."""

from dataclasses import dataclass

from foldstudio.study.settings.cover import CoverSettings
from foldstudio.study.settings.existing_folds import ExistingFoldSettings
from foldstudio.study.settings.groups import GroupSettings
from foldstudio.study.settings.leaks import LeakSettings
from foldstudio.study.settings.models import ModelSettings
from foldstudio.study.settings.outcome import OutcomeSettings
from foldstudio.study.settings.plan import PlanSettings
from foldstudio.study.settings.scores import ScoreSettings
from foldstudio.table.read_settings import ReadSettings


# A dataclass lists the fields of its last base first, so the options run from reading to the report.
@dataclass(frozen=True, kw_only=True)
class Settings(
    CoverSettings,
    ModelSettings,
    ScoreSettings,
    LeakSettings,
    ExistingFoldSettings,
    PlanSettings,
    OutcomeSettings,
    GroupSettings,
    ReadSettings,
):
    """What the user has chosen. A setting that they left alone is None, and `in_force` gives its default."""
