"""Effects, quantities, typography, long texts and summaries, with the shipped detector."""

import pytest

NOTICE = (
    "The city library will close for six weeks from 3 March while its roof is repaired. "
    "Borrowers can return books at the town hall during the closure. "
    "The council, which owns the building, will pay for the work. "
    "No late fees will be charged until the library reopens."
)


def get_phrases(detection, change):
    return tuple(
        " ".join(text[start:end] for start, end in spans)
        for text, spans in ((detection.text1, change.spans1), (detection.text2, change.spans2))
    )


def get_effects(detection):
    return [
        (change.effect, *get_phrases(detection, change))
        for change in detection.changes
        if change.effect != "none"
    ]


@pytest.mark.parametrize(
    ("text1", "text2", "expected_effect", "expected_word"),
    [
        (
            "After the audit, Ms Ruiz said that she would resign from the board.",
            "Ms Ruiz said following the audit that he would step down from the board.",
            "alters",
            "she",
        ),
        (
            "Most tenants signed the petition before the rent went up.",
            "The petition was signed by all tenants before the rent increase.",
            "alters",
            "Most",
        ),
        (
            "The suspected arsonist was arrested at the station.",
            "Police arrested the arsonist at the station.",
            "omits",
            "suspected",
        ),
        (
            "The mill closed in 1974 and was later turned into flats.",
            "The mill shut and was later converted into flats.",
            "omits",
            "1974",
        ),
    ],
)
def test_detect_locates_effect_in_reworded_sentence(
    detector, text1, text2, expected_effect, expected_word
):
    effects = get_effects(detector.detect(text1, text2))
    assert any(effect == expected_effect and expected_word in old for effect, old, _ in effects)


def test_detect_reports_addition_when_omission_is_swapped(detector):
    texts = "A cyclist in a red jacket found the wallet.", "A cyclist found the wallet."
    assert get_effects(detector.detect(*texts)) == [("omits", "in a red jacket", "")]
    assert get_effects(detector.detect(*texts[::-1])) == [("adds", "", "in a red jacket")]


@pytest.mark.parametrize(
    ("text1", "text2"),
    [
        ("We postponed the launch because it was raining.", "We delayed the launch due to rain."),
        ("She have three childs and live in Leeds.", "She has three children and lives in Leeds."),
        ("The hike takes 150 minutes.", "The hike takes two and a half hours."),
        ("The grant is worth €1,200,000.", "The grant is worth 1.2 million euros."),
    ],
)
def test_detect_reports_no_effect_for_rewording(detector, text1, text2):
    detection = detector.detect(text1, text2)
    assert (detection.paraphrase, get_effects(detection)) == (True, [])


@pytest.mark.parametrize(
    ("old", "new"),
    [("-7 degrees", "7 degrees"), ("3 billion euros", "3 million euros"), ("4 kg", "4 g")],
)
def test_detect_reports_quantity_conflict_as_only_alteration(detector, old, new):
    detection = detector.detect(f"The report gives a figure of {old}.", f"The report states {new}.")
    assert not detection.paraphrase
    assert get_effects(detection) == [("alters", old, new)]


def test_detect_ignores_typography_and_indexes_text_as_given(detector):
    detection = detector.detect(
        "The office staff will buy new equipment.",
        "The oﬃce sta\u200bff will pur\u00adchase new equip-\nment.",
    )
    assert [get_phrases(detection, c) for c in detection.changes] == [("buy", "pur\u00adchase")]


def test_detect_handles_text_of_invisible_characters(detector):
    assert get_effects(detector.detect("It works.", "\u200b")) == [("omits", "It works.", "")]


def test_detect_covers_every_differing_word(detector):
    text1 = "Visitors must switch off their phones before the show begins."
    detection = detector.detect(text1, "Guests have to silence mobiles ahead of the performance.")
    covered = " ".join(get_phrases(detection, change)[0] for change in detection.changes).split()
    assert set(text1.rstrip(".").split()) - {"the"} <= {word.rstrip(".") for word in covered}


def test_detect_aligns_reworded_and_moved_sentences(detector):
    detection = detector.detect(
        "The hotel has 80 rooms. Lunch is included. The beach is nearby. Pets are forbidden.",
        "Animals are not allowed. The hotel has 90 rooms. Lunch is included. The beach is close.",
    )
    effects = [effect for effect in get_effects(detection) if effect[1:] != ("Pets", "Animals")]
    assert effects == [("alters", "80", "90")]
    assert "order" in {change.type for change in detection.changes}


def test_detect_scores_moved_sentence_below_one(detector):
    steps = ["Drain the tank.", "Remove the valve.", "Fit the new seal."]
    assert detector.detect(" ".join(steps), " ".join(steps[1:] + steps[:1])).score < 1


@pytest.mark.parametrize(
    ("summary", "expected_effects"),
    [
        ("The library is shutting for six weeks for roof repairs.", set()),
        ("The library will close in March. The council is paying for the work.", set()),
        ("The library is shutting for six months for roof repairs.", {"alters"}),
        ("The library will close in March. The mayor has resigned.", {"adds", "alters"}),
    ],
)
def test_detect_summary_is_supported_unless_it_adds_or_alters(detector, summary, expected_effects):
    detection = detector.detect(NOTICE, summary, summary=True)
    effects = {change.effect for change in detection.changes}
    unsupported_effects = effects & {"adds", "alters"}
    assert "omits" in effects
    assert unsupported_effects <= expected_effects
    assert detection.supported == (not expected_effects) == (not unsupported_effects)
    assert detection.supported == (detection.support_score >= 0.5)
