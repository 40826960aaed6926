import openpyxl

from foldstudio.table.read_settings import ReadSettings


def roles(dialog):
    model = dialog.view.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def test_the_preview_follows_each_correction(user, tmp_path):
    path = tmp_path / "titled.csv"
    path.write_text("Claims 2024\n\nid;loss\n" + "".join(f"p{n};{n},5\n" for n in range(8)), encoding="utf-8")
    user.open(path)
    user.click("Read as…")
    dialog = user.front
    assert set(dialog.rows) == set(ReadSettings.declarations())
    assert user.control("delimiter").box.currentText() == "Semicolon (found)"
    assert roles(dialog)[0] == "Set aside" and roles(dialog).count("Data") == 8
    user.type("last_row", "9")
    assert roles(dialog)[-3:] == ["Data", "Set aside", "Set aside"] and len(user.session.table) == 8
    user.click("Read it this way")
    assert user.table()["id"] == [f"p{n}" for n in range(6)]


def test_another_sheet_drops_the_columns_that_it_lacks(user, tmp_path, claims_rows):
    book = openpyxl.Workbook()
    for row in claims_rows:
        book.active.append(row)
    other = book.create_sheet("Notes")
    for row in [["Policy", "Note"], *([f"P{n}", f"note {n}"] for n in range(9))]:
        other.append(row)
    book.save(tmp_path / "book.xlsx")
    user.open(tmp_path / "book.xlsx")
    user.click('Group by "Policy", predict "Claim"')
    user.press("Ctrl+I")
    assert user.front.rows["delimiter"].isHidden()
    user.choose("sheet", "Notes")
    user.click("Read it this way")
    settings = user.session.study.settings
    assert (settings.sheet, settings.group, settings.outcome) == ("Notes", ("Policy",), None)


def test_a_way_of_reading_that_fails_cannot_be_accepted(folded):
    folded.press("Ctrl+I")
    folded.type("header_row", "999")
    assert "nothing on row 999" in folded.sees()
    assert "Read it this way" not in [button.text() for button in folded.buttons()]
    folded.click("Find the header")
    folded.click("Read it this way")
    assert len(folded.session.study.table) == 240


def test_letters_in_another_encoding_are_put_right(user, tmp_path):
    (tmp_path / "polish.csv").write_text("miasto,n\nŁódź,1\nPłock,2\n", encoding="cp1250")
    user.open(tmp_path / "polish.csv")
    user.click("Show 1 note")
    user.click("Choose the encoding")
    user.choose("encoding", "Central European")
    user.click("Read it this way")
    assert user.table()["miasto"] == ["Łódź", "Płock"]
