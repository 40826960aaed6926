"""Several files are opened together and audited as parts."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from foldstudio.cli.main import run
from foldstudio.ui.models.grids.data_grid import data_grid


def drop(user, folder, *names):
    data = QMimeData()
    for name, ids in zip(names, (range(20), range(19, 30)), strict=True):
        (folder / name).write_text("patient,sick\n" + "".join(f"P{one},{one % 2}\n" * 2 for one in ids))
    data.setUrls([QUrl.fromLocalFile(folder / name) for name in names])
    for event in (QDragEnterEvent, QDropEvent):
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, event(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))
    user.wait()


def test_dropped_files_are_audited_renamed_saved_and_reopened(launch, tmp_path):
    user = launch()
    drop(user, tmp_path, "train.csv", "test.csv")
    user.click("Group by")
    assert "on both sides" in user.sees()
    grid = data_grid(user.session.table, user.session.study)
    assert (grid.columns[1].cells[40].as_py(), grid.row_numbers[40]) == ("test.csv", 2)
    user.click("Change the parts")
    for box, name in zip(user.front.boxes, ("validate", "train"), strict=True):
        box.setCurrentText(name)
    user.click("Audit")
    fingerprint = user.session.study.fingerprint
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "both.foldstudio")
    user.open(tmp_path / "both.foldstudio")
    user.press("F5")
    assert "train.csv (validate) and test.csv (train)" in user.sees()
    assert (user.session.study.origin, user.session.study.fingerprint) == ("stored", fingerprint)


def test_the_window_asks_where_the_names_say_nothing(launch, tmp_path):
    user = launch()
    drop(user, tmp_path, "a.csv", "b.csv")
    user.click("Audit")
    assert "Choose a part for every file" in user.sees()
    for box, name in zip(user.front.boxes, ("test", "train"), strict=True):
        box.setCurrentText(name)
    user.click("Audit")
    assert [part.name for part in user.session.table.parts] == ["test", "train"]


def test_files_named_on_the_command_line_are_opened_as_parts(user, write_csv, claims_rows, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr("foldstudio.ui.app.run", user.window.commands.open_files)
    train, test = (str(write_csv(name, claims_rows)) for name in ("train.csv", "test.csv"))
    run([train, "--group", "Policy", test])
    user.wait()
    assert "The files' own parts failed" in user.sees()


def test_a_misspelt_command_is_not_taken_for_a_part(claims, capsys):
    assert run(["mkae", str(claims)]) == 2
    assert '"mkae" is neither a command nor a file' in capsys.readouterr().err
