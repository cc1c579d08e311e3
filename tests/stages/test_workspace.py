import polars as pl
import pytest

from microclust.stages.workspace import Workspace

SCHEMA = pl.Schema({"row": pl.UInt32, "text": pl.String})
FRAME = pl.DataFrame({"row": [1, 2], "text": ["a", "b"]}, SCHEMA)


@pytest.mark.parametrize("frame", [FRAME, FRAME.clear(), pl.concat([FRAME, FRAME], rechunk=False)])
def test_frame_round_trips(tmp_path, frame):
    workspace = Workspace(tmp_path, "key")
    workspace.write_frame("frame.arrow", frame, SCHEMA)
    assert workspace.has_valid_checksum("frame.arrow")
    assert workspace.read_frame("frame.arrow").equals(frame)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.drop("text"),
        FRAME.with_columns(extra=1),
        FRAME.select("text", "row"),
        FRAME.cast({"row": pl.Int64}),
    ],
)
def test_schema_mismatch_raises_and_writes_no_file(tmp_path, frame):
    with pytest.raises(TypeError, match=r"Schema mismatch in frame\.arrow"):
        Workspace(tmp_path, "key").write_frame("frame.arrow", frame, SCHEMA)
    assert list(tmp_path.iterdir()) == []
