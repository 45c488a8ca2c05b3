import pytest
from support.row_files import parse_content


def test_column_overrides_take_precedence_and_other_columns_are_kept(tmp_path):
    rows = parse_content(
        tmp_path,
        "text1,old,new,label\nx,a,b,1\n",
        column_overrides={"text1": "Old", "text2": "new"},
    )
    assert rows == [{"text1_1": "x", "text1": "a", "text2": "b", "label": "1"}]


def test_source_column_is_not_taken_for_text1_in_silence(tmp_path):
    rows = parse_content(tmp_path, "source,Text,text2\nweb,a,b\n")
    assert rows == [{"source": "web", "text1": "a", "text2": "b"}]
    with pytest.warns(UserWarning, match="the column source is read as text1"):
        parse_content(tmp_path, "source,original,text2\nweb,a,b\n")


def test_column_alias_type_maps_to_types(tmp_path):
    rows = parse_content(
        tmp_path, "text,Type\nHi.,order\n", columns=("text",), optional_columns=("types",)
    )
    assert rows == [{"text": "Hi.", "types": "order"}]
