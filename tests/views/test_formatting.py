from paratypes.views.formatting import format_percent


def test_format_percent_never_rounds_to_0_or_100():
    assert [format_percent(fraction) for fraction in (0, 0.003, 0.997, 1)] == [
        "0%",
        "1%",
        "99%",
        "100%",
    ]
