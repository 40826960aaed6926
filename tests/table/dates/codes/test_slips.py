"""One slip among short time codes does not make them plain numbers."""

import pandas as pd
import pytest

from foldstudio import InputError, make_folds

MONTHS = pd.date_range("2019-01-01", periods=30, freq="MS")


@pytest.mark.parametrize("slip", ["999999", "12345"])
@pytest.mark.parametrize(
    "codes", [list(MONTHS.strftime("%m%y")), list(MONTHS.strftime("%m.%y")), ["97", "98", "99", "00", "01", "02"]]
)
def test_the_format_is_still_asked_for(codes, slip):
    with pytest.raises(InputError, match="do not sort as numbers"):
        make_folds(pd.DataFrame({"t": [*codes, slip]}), no_group=True, target="later", time="t", folds=2)
