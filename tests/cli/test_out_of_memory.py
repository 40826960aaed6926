import pyarrow as pa
import pytest


@pytest.mark.parametrize("kind", [MemoryError, pa.ArrowMemoryError])
@pytest.mark.parametrize(
    ("step", "file"), [("foldstudio.cli.commands.make_study", "data.csv"), ("pyarrow.parquet.ParquetFile", "d.parquet")]
)
def test_running_out_of_memory_gets_a_message(foldstudio, monkeypatch, kind, step, file):
    def fail(*_):
        raise kind

    foldstudio("make data.csv --group policy --out d.parquet")
    monkeypatch.setattr(step, fail)
    ran = foldstudio(f"make {file} --group policy")
    assert (ran.status, "ran out of memory" in ran.err) == (2, True)
