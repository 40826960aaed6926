"""The simulated insurance portfolio that comes with Fold Studio."""

from foldstudio.base.resources import resource_path
from foldstudio.study.settings.settings import Settings

SAMPLE_PATH = resource_path("sample_portfolio.csv")
# Claim says whether there was a loss, so it gives the outcome away.
SAMPLE_SETTINGS = Settings(group=("Policy",), outcome="Loss", exclude=("Claim",))
