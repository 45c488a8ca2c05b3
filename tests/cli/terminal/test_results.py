import random
import re

from rich.console import Console
from support.detections import PARAPHRASE_WITH_OMISSION, UNSUPPORTED_SUMMARY

from paratypes import Change, Detection
from paratypes.cli.terminal.results import render_detection, render_highlighted_text


def render_to_string(detection, **console_options):
    console = Console(width=80, **console_options)
    with console.capture() as capture:
        console.print(render_detection(detection))
    return capture.get()


def test_render_detection_without_colour_describes_each_change():
    changes = (
        Change("synonym", ((5, 8),), ((5, 13),), 0.999),
        Change("addition-deletion", (), ((14, 16),), 0.5, preserves_meaning=False),
    )
    output = render_to_string(
        Detection("They buy maps.", "They purchase no maps.", False, 0.1, changes)
    )
    assert [" ".join(line.split()) for line in output.splitlines() if line.strip()] == [
        'Not a paraphrase: text 2 adds "no" (90% confidence)',
        "Text 1 They [1: buy] maps.",
        "Text 2 They [1: purchase] [2: no] maps.",
        "# Text 1 Text 2 Type Effect Confidence",
        "1 buy purchase synonym none 99%",
        "2 (nothing) no addition-deletion ADDS 50%",
        "synonym: a word replaced by a synonym",
        "addition-deletion: words added or removed",
    ]


def test_render_detection_escapes_markup_and_control_characters():
    text = "[red]a[/b] :smile: \x1b[2J\u202e\r"
    change = Change("order", ((0, len(text)),), ())
    output = render_to_string(Detection(text, "b", True, 0.9, (change,)), force_terminal=True)
    assert r"[red]a[/b] :smile: \x1b[2J\u202e" in output
    assert not re.search("\x1b\\[2J|\u202e|\r", output)


def test_render_highlighted_text_with_overlapping_spans_encloses_each_span():
    rng, text = random.Random(0), "abcdefghij"
    for _ in range(200):
        spans = [tuple(sorted(rng.sample(range(11), 2))) for _ in range(4)]
        highlighted = render_highlighted_text(
            text, [Change("order", (), (span,)) for span in spans], side=2
        )
        enclosed_texts, open_stack = ["", "", "", "", ""], [0]
        for number, character in re.findall(r"\[(\d): |(.)", highlighted.plain):
            if number:
                open_stack.append(int(number))
            elif character == "]":
                open_stack.pop()
            else:
                for index in open_stack:
                    enclosed_texts[index] += character
        assert open_stack == [0]
        assert enclosed_texts == [text, *(text[start:end] for start, end in spans)]


def test_render_detection_with_minor_omission_quotes_it_and_avoids_same_meaning():
    output = render_to_string(PARAPHRASE_WITH_OMISSION)
    assert output.startswith('A paraphrase that omits "in the 1960s" (80% confidence)')
    assert "same meaning" not in output


def test_render_detection_for_summary_lists_unsupported_parts_before_omissions():
    lines = [" ".join(line.split()) for line in render_to_string(UNSUPPORTED_SUMMARY).splitlines()]
    assert lines[0] == 'Not supported: text 2 adds "in Leeds" (90% confidence)'
    assert lines[3] == "Text 2 He formed the band [1: in Leeds]."
    assert lines[6:8] == [
        "1 (nothing) in Leeds addition-deletion ADDS 90%",
        "2 in the 1960s (nothing) addition-deletion omits 90%",
    ]
