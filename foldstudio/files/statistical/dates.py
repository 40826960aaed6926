"""Turns the numbers that SPSS, Stata and SAS show as dates or times into those, going by their display format."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cells.arrow import flags

_DAY, _SECOND = 86_400_000_000, 1_000_000
_SAS_DAYS = (
    "DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|WEEKDAT[EX]|WEEKDAY|WORDDAT[EX]|YEAR|YYMON|MINGUO|NENGO"
    "|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(E|B|IS)8601DA|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)|WEEK[UVW]"
)
_SAS_MOMENTS = "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(E|B|IS)8601D[NTXZ]|NLDATM[A-Z]*|EURDFDT"
_SAS = (
    (rf"({_SAS_DAYS})[\d.]*", "1960-01-01", _DAY),
    (rf"({_SAS_MOMENTS})[\d.]*", "1960-01-01", _SECOND),
    (r"(TIME|TIMEAMPM|TOD|HHMM|(E|B|IS)8601TM)[\d.]*", None, _SECOND),
)
# For each file format: a pattern of display formats, the day that 0 stands for, and the microseconds in a unit.
_CLOCKS: dict[str, tuple[tuple[str, str | None, int], ...]] = {
    "sav": (
        (r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*", "1582-10-14", _SECOND),
        (r"TIME[\d.]*", None, _SECOND),
    ),
    "dta": ((r"%-?t?d.*", "1960-01-01", _DAY), (r"%-?t[cC].*", "1960-01-01", 1_000)),
    "xpt": _SAS,
    "sas7bdat": _SAS,
}
# Stata also counts weeks, months, quarters and half-years from 1960, so many to a year.
_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}
_FIRST, _LAST = np.array(["0001-01-01", "9999-12-31T23:59:59.999999"], "M8[us]").astype(np.float64)


def as_shown(numbers: pa.Array, file_format: str, display: str) -> pa.Array:
    """Returns the numbers as dates or times if the display format says so and all can be, and otherwise unchanged."""
    if file_format == "dta" and (period := re.match(r"%-?t([wmqh])", display)):
        return _period_starts(numbers, _PERIODS[period[1]])
    for pattern, epoch, unit in _CLOCKS[file_format]:
        if re.fullmatch(pattern, display if file_format == "dta" else display.upper()):
            return _moments(numbers, epoch, unit)
    return numbers


def _moments(numbers: pa.Array, epoch: str | None, unit: int) -> pa.Array:
    values, blank = _values(numbers), flags(numbers.is_null())
    start = int(np.datetime64(epoch or "1970-01-01", "us").astype(np.int64))
    first, last = (_FIRST - start, _LAST - start) if epoch else (0, _DAY - 1)
    if not np.all((values >= first / unit) & (values <= last / unit)):
        return numbers
    # Whole units apart from their fractions, since a float cannot count microseconds since 1582.
    whole = np.floor(values)
    # Digits finer than the float can hold are noise, which would turn .123 seconds into .122999.
    step = 10 ** np.ceil(np.log10(np.maximum(np.spacing(np.abs(values)) * unit, 1)))
    ticks = whole.astype(np.int64) * unit + (np.rint((values - whole) * unit / step) * step).astype(np.int64) + start
    if epoch is None:
        return pa.array(ticks, pa.time64("us"), mask=blank)
    moments = pa.array(ticks, pa.timestamp("us"), mask=blank)
    return moments if (ticks % _DAY).any() else moments.cast(pa.date32())


def _period_starts(numbers: pa.Array, per_year: int) -> pa.Array:
    values = _values(numbers)
    if np.abs(values).max(initial=0) > 1_900 * per_year or (values % 1).any():
        return numbers
    years, periods = np.divmod(values.astype(np.int64), per_year)
    months, days = (0, 7 * periods) if per_year == _PERIODS["w"] else (periods * (12 // per_year), 0)
    first_months = np.datetime64("1960-01") + np.asarray(12 * years + months, "m8[M]")
    starts = first_months.astype("M8[D]") + np.asarray(days, "m8[D]")
    return pa.array(starts, mask=flags(numbers.is_null()))


def _values(numbers: pa.Array) -> np.typing.NDArray[np.float64]:
    return np.asarray(pc.fill_null(numbers.cast(pa.float64()), 0.0).to_numpy())
