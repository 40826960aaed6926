"""Times written as codes in every usual way get their true order or a question, and never a wrong order."""

import random
from collections import Counter
from datetime import date
from itertools import accumulate

from foldstudio.base.errors import InputError
from foldstudio.table.dates.times import read_times
from tests.table.builders import table_of


def day_fields(number):
    day = date.fromordinal(number)
    return {"y": day.year, "m": day.month, "d": day.day, "j": day.timetuple().tm_yday}


def periods(field, count):
    return lambda number: {"y": number // count, field: number % count + 1}


# How many there are in a year, the fields of the nth, and the orders in which people write them.
UNITS = {
    "years": (1, lambda number: {"y": number}, ["y"]),
    "quarters": (4, periods("q", 4), ["yq", "qy"]),
    "months": (12, periods("m", 12), ["ym", "my"]),
    "weeks": (52, periods("V", 52), ["yV", "Vy"]),
    "days": (365.2425, day_fields, ["ymd", "dmy", "mdy"]),
    "days of the year": (365.2425, day_fields, ["yj", "jy"]),
}
WIDTHS = {"q": 1, "m": 2, "V": 2, "d": 2, "j": 3}


def generated_column(rng):
    """Returns different cells from the earliest to the latest, and their strptime format if one can read them."""
    per_year, fields_of, orders = UNITS[rng.choice(list(UNITS))]
    order, mark = rng.choice(orders), rng.choice(["", "", "", ".", ".", "-", "/"])
    is_short, is_padded = rng.random() < 0.6, rng.random() < 0.6
    count, step = rng.choice([2, 3, 5, 8, 15, 40, 120]), rng.choice([1, 1, 2, 7, 30])
    steps = [step if step < per_year else 1] * count
    if rng.random() < 0.4:
        steps = [rng.randint(1, 2 * one) for one in steps]
    numbers = [number for number in accumulate(steps) if number < 28 * per_year]
    if rng.random() < 0.15:
        # One season of each year.
        numbers = [int(year * per_year) + one for year in range(rng.randint(2, 9)) for one in numbers[:3]]
    # Some of the times lie before the start of this year.
    year = rng.choice([1987, 2000, 2000, 2000, 2001, 2005, 2010, 2011, 2012, 2013, 2020, 2021])
    start = int((year - (per_year > 365)) * per_year) - rng.randrange(numbers[-1] + 1)

    def cell(fields):
        texts = {name: f"{value:0{WIDTHS.get(name, 2) * is_padded}}" for name, value in fields.items()}
        texts["y"] = str(fields["y"])[2 * is_short :]
        return mark.join(texts[name] for name in order)

    cells = [cell(fields_of(start + number)) for number in sorted(set(numbers))]
    # As numbers these would be past reading: 051 (day 1 of 2005) becomes 51, and 2021.10 becomes 2021.1.
    can_be_number = is_padded or order[0] != "y" or not any(one[-1 if mark else 0] == "0" for one in cells)
    if rng.random() < 0.5 and can_be_number and all(one.replace(".", "", 1).isdecimal() for one in cells):
        cells = [float(one) if "." in one else int(one) for one in cells]
    time_format = mark.join(f"%{name}" for name in order).replace("q", "m")
    is_readable = is_padded or mark or len(order) < 3
    return cells, (time_format if is_short else time_format.replace("y", "Y")) if is_readable else None


def outcome_of(cells, time_format=None):
    try:
        times = read_times(table_of(t=cells).with_time_format(["t"], time_format), "t")
    except InputError:
        return "asked"
    return "asked" if times.doubt else "right" if times.ranks.tolist() == list(range(len(cells))) else "wrong"


def generated_columns(seed, count):
    """Leaves out those in which two times are one cell, as 1112021 is in January and in November."""
    rng = random.Random(seed)
    columns = (generated_column(rng) for _ in range(count))
    return [(cells, time_format) for cells, time_format in columns if len(set(cells)) == len(cells)]


def test_no_column_is_put_in_a_wrong_order():
    outcomes = Counter()
    for cells, time_format in generated_columns(seed=0, count=400):
        outcomes[outcome := outcome_of(cells)] += 1
        assert outcome != "wrong", (cells, time_format)
        assert outcome == "right" or outcome_of(cells, time_format) != "wrong", (cells, time_format)
    assert outcomes["right"] > outcomes["asked"]
