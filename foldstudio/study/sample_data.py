"""The simulated insurance portfolio and clinical trial that come with Fold Studio."""

from foldstudio.base.resources import resource_path
from foldstudio.settings.settings import Settings

SAMPLE_PATH = resource_path("sample_portfolio.csv")
# Claim says whether there was a loss, so it gives the outcome away.
SAMPLE_SETTINGS = Settings(group=("Policy",), outcome="Loss", exclude=("Claim",))
TRIAL_PATH = resource_path("sample_trial.csv")
TRIAL_SETTINGS = Settings(group=("Centre",), outcome="Status", follow_up=("Months",), follow_up_unit="months")
SAMPLE_PATHS = (SAMPLE_PATH, TRIAL_PATH)
