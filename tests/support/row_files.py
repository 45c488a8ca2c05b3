"""Sample rows and helpers for the tests of row readers and writers."""

from paratypes import InputError
from paratypes.io import read_rows

PAIR_COLUMNS = ("text1", "text2")
SAMPLE_ROWS = [
    {"id": "007", "text1": "Zoë paid £3, twice.", "text2": "NA"},
    {"id": "1.50", "text1": 'She said "no".', "text2": "It’s late; go."},
]
SAMPLE_CSV = (
    'id,text1,text2\n007,"Zoë paid £3, twice.",NA\n1.50,"She said ""no"".",It’s late; go.\n'
)


def collect_rows(path, columns=PAIR_COLUMNS, **options):
    """Return all rows of `path`, with the error message for each invalid row."""
    rows = read_rows(path, columns, **options)
    return [str(row) if isinstance(row, InputError) else row for row in rows]


def parse_content(directory, content, file_name="pairs.csv", columns=PAIR_COLUMNS, **options):
    """Write `content` to a file in `directory` and return its rows."""
    path = directory / file_name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return collect_rows(path, columns, **options)
