"""All the settings of a study, put together from one class for each topic."""

from dataclasses import dataclass

from foldstudio.settings.corrections import ColumnSettings, LeakSettings
from foldstudio.settings.cover import CoverSettings
from foldstudio.settings.existing_folds import ExistingFoldSettings
from foldstudio.settings.groups import GroupSettings
from foldstudio.settings.models import ModelSettings
from foldstudio.settings.outcome import OutcomeSettings
from foldstudio.settings.places import PlaceSettings
from foldstudio.settings.plan import PlanSettings
from foldstudio.settings.scores import ScoreSettings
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
    PlaceSettings,
    OutcomeSettings,
    GroupSettings,
    ColumnSettings,
    ReadSettings,
):
    """What the user has chosen. A setting that they left alone is None, and `in_force` gives its default."""
