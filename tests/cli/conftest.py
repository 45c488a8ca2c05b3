import pytest
from support.pair_files import TEXT1, TEXT2


@pytest.fixture
def pairs_path(tmp_path):
    """A CSV file with an extra `score` column, and an empty `text1` in the second of three rows."""
    path = tmp_path / "pairs.csv"
    path.write_text(
        f"id,text1,text2,score\n07,{TEXT1},{TEXT2},x\n08,,{TEXT2},=y\n09,{TEXT2},{TEXT2},z\n",
        "utf-8",
    )
    return path
