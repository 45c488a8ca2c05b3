"""Unicode forms of raised digits, which keep 10² distinct from 102 in plain text."""

DIGITS = "0123456789-−"
SUPERSCRIPTS = str.maketrans(DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
