"""Detections with effects, built without a model."""

from paratypes import Change, Detection

SOURCE = "He formed the band in the 1960s."
OMISSION = Change("addition-deletion", ((19, 31),), (), 0.9, effect="omits")
PARAPHRASE_WITH_OMISSION = Detection(
    SOURCE,
    "He founded the band.",
    True,
    0.8,
    (Change("synonym", ((3, 9),), ((3, 10),), 0.9), OMISSION),
)
UNSUPPORTED_SUMMARY = Detection(
    SOURCE,
    "He formed the band in Leeds.",
    False,
    0.3,
    (
        Change("addition-deletion", ((19, 31),), (), 0.9, preserves_meaning=False),
        Change("addition-deletion", (), ((19, 27),), 0.9, effect="adds"),
    ),
    supported=False,
    support_score=0.1,
)
