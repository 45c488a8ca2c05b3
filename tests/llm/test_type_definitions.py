from paratypes import TYPES
from paratypes.llm.type_definitions import TYPE_DEFINITIONS


def test_type_definitions_cover_every_type():
    assert TYPE_DEFINITIONS.keys() == {paraphrase_type.slug for paraphrase_type in TYPES}
