from dataclasses import replace

from foldstudio.project.format_1_rows import read_as_format_1
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import findings_of


def read(*arguments, **keywords):
    table, findings = read_as_format_1(*arguments, **keywords)
    return replace(table, findings=(*table.findings, *findings))


def test_claims_that_format_1_took_for_subtotals_stay_out_with_a_warning(tmp_path):
    path, group = tmp_path / "claims.csv", "P{0},Glass,120.75,125\nP{0},Glass,180,125\nP{0},Total loss,1840{0},250\n"
    path.write_text("id,kind,paid,excess\n" + group.format(1) + group.format(2) + "P3,Glass,5,125\n")
    table = read(path, ReadSettings(header_row=1, last_row=8), 5)
    assert table.row_numbers.tolist() == [2, 3, 5, 6, 8]
    assert "no fold for rows 4 and 7" in findings_of(table)["rows-without-fold"].message


def test_last_rows_that_format_1_lost_are_named_unless_the_user_left_them_out(tmp_path):
    path, stored = tmp_path / "claims.csv", ReadSettings(header_row=1, last_row=4)
    path.write_text("id,kind,paid\nP1,Glass,120\nP2,Glass,180\nP3,Glass,5\nP4,Total loss,9100\nTotal,,9405\n")
    assert "no fold for row 5," in findings_of(read(path, stored, 3))["rows-without-fold"].message
    assert "rows-without-fold" not in findings_of(read(path, stored, 3, chosen_end=4))


def test_averages_that_format_1_took_for_data_stay_in_with_a_warning(tmp_path):
    path = tmp_path / "claims.csv"
    path.write_text("id,paid\nP1,120\nP1,181\nP1 Average,150.5\nP2,10\nP2,21\nP2 Average,15.5\nP3,7\n")
    table = read(path, ReadSettings(header_row=1, last_row=8), 7)
    assert len(table) == 7 and "rows 4 and 7" in findings_of(table)["possible-totals"].message
