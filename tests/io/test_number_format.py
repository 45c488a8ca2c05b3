import pytest

from paratypes.io.number_format import format_number


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1200.5, '"$"#,##0.00', "$1,200.50"),
        (-1200, "$#,##0", "-$1,200"),
        (-5, r'"$"#,##0.00_);[Red]\("$"#,##0.00\)', "($5.00)"),
        (5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$5.00"),
        (2.675, r"#,##0.00\ [$€-407]", "2.68 €"),
        (2.5, "[$£-809]0", "£3"),
        (7, '0.0#" %"', "7.0 %"),
        (0.125, "0.0%", "12.5%"),
        (0.1 + 0.2, "General", "0.3"),
        (1500, "0.0E+00", "1500"),
        (1500, "0,", "1500"),
    ],
)
def test_format_number_matches_excel_or_returns_plain_number(value, number_format, expected):
    assert format_number(value, number_format) == expected
