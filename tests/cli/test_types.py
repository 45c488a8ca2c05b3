from pathlib import Path

from support.pair_files import parse_json_lines

from paratypes import TYPES


def test_types_lists_every_type(cli):
    slugs = [paraphrase_type.slug for paraphrase_type in TYPES]
    assert [row["slug"] for row in parse_json_lines(cli("types", "--json").stdout)] == slugs
    assert set(slugs) <= set(cli("types").stdout.split())


def test_types_documentation_matches_typology():
    page = (Path(__file__).parents[2] / "docs" / "types.md").read_text("utf-8")
    assert [line for line in page.splitlines() if line.startswith("| `")] == [
        f"| `{entry.slug}` | {entry.learner_name} | {entry.group} | {entry.meaning} "
        f"| {'<br>'.join(entry.example)} | {entry.etpc_id} | {entry.etpc_name} |"
        for entry in TYPES
    ]
