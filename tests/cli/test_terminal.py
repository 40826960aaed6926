"""Tables fit the terminal."""

from foldstudio.cli.terminal import aligned


def test_long_titles_wrap_only_where_the_table_would_not_fit(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    titles = ("fold", "mean incurred loss per earned exposure", "rows of 74,000 or more", "non-zero rows")
    assert len(aligned([titles, ("1", "0.5", "27", "269")]).splitlines()) == 2
    lines = aligned([titles * 2, ("1", "0.5", "27", "269") * 2]).splitlines()
    assert max(map(len, lines)) <= 100
    assert sorted(" ".join(lines[:-1]).split()) == sorted(" ".join(titles * 2).split())
    assert lines[-1].split() == ["1", "0.5", "27", "269"] * 2
