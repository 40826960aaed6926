"""A row is set aside only if its label and all its amounts agree."""

import random
from statistics import mean

import pytest

from tests.files.samples import findings_of, read_text, rows_of

NAMES = ["Total", "Total SA", "Total loss", "Grand Total", "Average", "Mean", "Sum", "Max", "Min", "Count", "Median"]
NAMES += [
    "All",
    "Subtotal",
    "Summe",
    "Notes",
    "Note: late",
    "Source",
    "End of Days",
    "unknown",
    "NA",
    "(blank)",
    "*VIP",
    "",
]


def text_of(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def ordinary_table(rng):
    """Its first and last rows, and perhaps others, are called something that a summary or a note could be."""
    ids = rng.choice(
        [lambda n: f"P{n:03}", lambda n: 1000 + n, lambda n: f"{'ABCDEFGH'[n % 8]}nn {'KLMN'[n // 8 % 4]}ee"]
    )
    makers = {
        "region": lambda: rng.choice(["north", "south", "east", ""]),
        "paid": lambda: round(rng.lognormvariate(6, 1.5), 2),
        "excess": lambda: rng.choice([125, 250, 500]),
        "claims": lambda: rng.choice([0, 0, 1, 2]),
        "temperature": lambda: round(rng.gauss(37, 0.3), 1),
    }
    names = [name for name in makers if rng.random() < 0.6] + ["age"]
    makers["age"] = lambda: rng.randint(18, 90)
    size = rng.randint(1, 3)
    rows = [[ids(n // size), *(makers[name]() for name in names)] for n in range(rng.randint(8, 40))]
    column = rng.randrange(1 + (names[0] == "region"))
    for place in (*range(rng.randint(0, 2)), *range(-rng.randint(1, 3), 0), *rng.sample(range(len(rows)), 2)):
        rows[place][column] = rng.choice(NAMES)
    return [["id", *names], *rows]


def test_ordinary_tables_never_lose_a_row(tmp_path):
    rng = random.Random(0)
    for _ in range(150):
        rows = ordinary_table(rng)
        assert read_text(tmp_path, text_of(rows)).row_numbers.tolist() == list(range(2, len(rows) + 1)), text_of(rows)


@pytest.mark.parametrize(
    ("label", "statistic"),
    [("{} Total", sum), ("Subtotal", sum), ("{} Average", mean), ("{} Count", len), ("{} Max", max), ("Average", mean)],
)
@pytest.mark.parametrize("leads", [False, True])
def test_each_groups_summary_is_set_aside(tmp_path, label, statistic, leads):
    rng, rows, data = random.Random(1), [["id", "paid", "age"]], []
    for n in range(40):
        group = [[f"P{n}", rng.randint(1, 9999) / 4, rng.randint(18, 90)] for _ in range(rng.randint(1, 4))]
        summary = [label.format(f"P{n}"), *(round(statistic([row[at] for row in group]), 2) for at in (1, 2))]
        rows += [summary, *group] if leads else [*group, summary]
        data += [row[0] for row in group]
    table = read_text(tmp_path, text_of(rows))
    assert ([row[0] for row in rows_of(table)], list(findings_of(table))) == (data, ["rows-set-aside"])


def test_one_amount_that_adds_up_is_not_enough(tmp_path):
    group = "P{0},Glass,120.75,125\nP{0},Glass,180,125\nP{0},Total loss,1840{0},250\n"
    table = read_text(tmp_path, "id,kind,paid,excess\n" + "".join(map(group.format, range(4))))
    assert (len(table), table.findings) == (12, ())


def test_a_rating_called_average_is_data_even_if_it_is_the_mean(tmp_path):
    table = read_text(tmp_path, "rating,store,sales\nGood,S1,137\nAverage,S2,300\nPoor,S3,211\nAverage,S4,174\n")
    assert len(table) == 4


def test_a_company_is_not_the_total_of_its_namesake(tmp_path):
    assert len(read_text(tmp_path, "id,y\nP1,0\nP2,1\nTotal,0\nTotal SA,1\nP3,1\n")) == 5


def test_a_subtotal_in_the_middle_of_a_long_table(tmp_path):
    half = "".join(f"P{n},{n % 97}.5\n" for n in range(30_000))
    table = read_text(tmp_path, f"id,y\n{half}X,11.5\nX,20\nX Total,31.5\n{half}")
    assert (len(table), table.source.set_aside) == (60_002, ("30004",))


@pytest.mark.parametrize(
    "text",
    [
        "id,y\nTotal,1105.5\nA,1010.5\nB,20\nC,75\n",
        "id,y,age\nA,10.5,30\nB,20,40\nC,75,62\nTotal,105.5,44\n",
        "id,y\nA,10.33\nB,20.33\nC,75.35\nTotal,106.01\n",
        'id,y\nA,"1.010,5"\nB,20\nC,75\nSumme,"1.105,5"\n',
    ],
    ids=["on top", "with an average", "cents", "decimal comma"],
)
def test_totals_in_other_dress(tmp_path, text):
    assert [row[0] for row in rows_of(read_text(tmp_path, text))] == ["A", "B", "C"]


def test_a_total_with_one_wrong_amount_is_kept_with_a_warning(tmp_path):
    table = read_text(tmp_path, "id,y,z\nA,10.5,1\nB,20,2\nC,75,4\nTotal,105.5,9\n")
    assert (len(table), findings_of(table)["possible-totals"].severity) == (4, "warning")


@pytest.mark.parametrize("opening", [("", ""), ("", "north"), ("north", "")])
@pytest.mark.parametrize("figure", [sum, mean])
def test_subtotals_without_a_label_stay_with_a_warning(tmp_path, opening, figure):
    rng, rows = random.Random(1), [["id", "region", "paid"]]
    for group in range(3):
        paid = [round(rng.uniform(100, 900), 2) for _ in range(4)]
        rows += [[f"P{group}{n}", "north", one] for n, one in enumerate(paid)] + [[*opening, round(figure(paid), 2)]]
    table = read_text(tmp_path, text_of([*rows, ["P99", "south", 5]]))
    assert len(table) == 16
    assert "Rows 6, 11 and 16" in findings_of(table)["possible-totals"].message


def test_rows_that_leave_their_id_blank_are_not_suspected(tmp_path):
    rng = random.Random(2)
    rows = [["" if n % 3 else f"P{n}", rng.choice([125, 250, 500]), rng.randint(0, 2)] for n in range(300)]
    assert not read_text(tmp_path, text_of([["id", "excess", "claims"], *rows])).findings


def test_a_dated_signature_under_the_table_is_a_note(tmp_path):
    rows = [["id", "age", "paid"], *([f"P{n}", 30 + n, 7 * n] for n in range(9))]
    assert len(read_text(tmp_path, text_of([*rows, ["Source: claims"], ["Printed 2024-01-31 by J Smith"]]))) == 9


PAYMENTS = [[f"P{n // 3:03}", "nse"[n % 3], round(100 + 37.37 * n, 2)] for n in range(24)]
PAID = sum(row[2] for row in PAYMENTS)


@pytest.mark.parametrize(
    ("last", "is_data"),
    [
        (["Total", "", round(PAID)], False),
        (["Total", "", round(PAID, 1)], False),
        (["Total", "", round(PAID) + 1], True),
        (["TRAILER", 24, ""], False),
        (["T", "0000026", ""], False),
        (["Records", "", 24], False),
        (["TRAILER", "", 31], True),
        (["TRAILER", "n", 24], True),
        (["Zed", "", 24], True),
    ],
)
def test_a_rounded_total_or_a_count_of_the_rows_must_be_right(tmp_path, last, is_data):
    assert len(read_text(tmp_path, text_of([["id", "region", "paid"], *PAYMENTS, last]))) == 24 + is_data


@pytest.mark.parametrize("blank", ["", "NULL"])
def test_subtotals_without_a_label_get_a_warning(tmp_path, blank):
    rows = [["id", "region", "paid"]]
    for start in range(0, 24, 3):
        own = PAYMENTS[start : start + 3]
        rows += [*own, [own[0][0], blank, round(sum(row[2] for row in own), 2)]]
    table = read_text(tmp_path, text_of(rows))
    assert len(table) == 32
    assert [finding.code for finding in table.findings] == ["possible-totals"]
    assert "5, 9, 13" in table.findings[0].message
