"""Build prompts and their few-shot examples. `responses` parses the response format.

The wording is training input for tuned models, so changing it affects their results.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from paratypes.core.requests import RewriteRequest, TypeRequest
from paratypes.core.spans import Span
from paratypes.core.typology import TYPES, find_type
from paratypes.corpora.marked import parse_marked_pair
from paratypes.corpora.pairs import LabelledPair
from paratypes.llm.chat import Chat
from paratypes.llm.responses import ALTERS_MEANING_SUFFIX, ANSWER_HEADER, SPAN_SEPARATOR
from paratypes.llm.type_definitions import TYPE_DEFINITIONS
from paratypes.results import Change
from paratypes.text.phrases import find_phrase_spans

PromptStyle = Literal["zero-shot", "few-shot", "chain-of-thought", "brief"]
"""`brief` omits the format description and the examples; it is for tuned models."""
STYLES: tuple[PromptStyle, ...] = get_args(PromptStyle)

_DETECTION_EXAMPLES = tuple(
    map(
        parse_marked_pair,
        (
            "synonym, order, spelling || We [3|cannot] [1|begin] the repairs [2|before June]."
            " || [2|Before June], we [3|can't] [1|start] the repairs.",
            "diathesis, entity! || [1|The council hired] [2|40] drivers."
            " || [2|Sixty] drivers [1|were hired by the council].",
            "contextual, modal, addition-deletion || [1|The museum] [2|may] close early."
            " || [1|It] [2|might] close early [3|today].",
        ),
    )
)
_REWRITING_EXAMPLES = (
    (
        "We cannot begin the repairs before June.",
        (TypeRequest("synonym", (10, 15)),),
        ("We cannot start the repairs before June.", "We cannot commence the repairs before June."),
    ),
    (
        "The council hired 40 drivers.",
        (TypeRequest("diathesis"), TypeRequest("format", (18, 20))),
        ("Forty drivers were hired by the council.",),
    ),
    (
        "The museum closes early today.",
        (TypeRequest("order"),),
        ("Today the museum closes early.",),
    ),
)


_FREE_CHANGES = {
    "light": "reword one or two phrases",
    "medium": "reword about a third of the text",
    "heavy": "reword most of the text, and restructure it",
    "simpler": "use plain words and short sentences",
    "formal": "use a formal register",
    "shorter": "use at least a fifth fewer words",
}


class _FewShotExample(NamedTuple):
    user_message: str
    reasoning: str
    response: str


def build_detection_chat(style: PromptStyle, text1: str, text2: str, typed: bool = True) -> Chat:
    """Build a chat that requests the verdict and, if `typed`, the changes."""
    task = f"Say whether the two texts are paraphrases{', and list the changes' * typed}."
    response_format = "Answer with the line `Paraphrase: yes` or `Paraphrase: no`."
    if typed:
        response_format += (
            ' Then give one line for each change: `type: "words of text 1" => "words of text 2"`.'
            " Quote exactly; one side may be empty."
            f" Add `{ALTERS_MEANING_SUFFIX}` to a change that does. The types are:"
        ) + "".join(
            f"\n{paraphrase_type.slug}: {TYPE_DEFINITIONS[paraphrase_type.slug]}"
            for paraphrase_type in TYPES
            if paraphrase_type.slug != "identity"
        )
    examples = (
        _FewShotExample(
            _format_pair(pair.text1, pair.text2),
            _format_detection_reasoning(pair),
            format_detection_response(pair, pair.changes if typed else ()),
        )
        for pair in _DETECTION_EXAMPLES
    )
    return _build_chat(style, task, response_format, examples, _format_pair(text1, text2))


def format_detection_response(pair: LabelledPair, changes: Iterable[Change] | None) -> str:
    """Format the expected response: the verdict of `pair`, then one line per change."""
    lines = [f"Paraphrase: {'yes' if pair.paraphrase else 'no'}"]
    for change in changes or ():
        quote1 = _quote_spans(pair.text1, change.spans1)
        quote2 = _quote_spans(pair.text2, change.spans2)
        suffix = "" if change.preserves_meaning else f" {ALTERS_MEANING_SUFFIX}"
        lines.append(f"{change.type}: {quote1} => {quote2}{suffix}")
    return "\n".join(lines)


def build_rewriting_chat(
    style: PromptStyle,
    text: str,
    requests: Sequence[TypeRequest],
    count: int = 1,
    instructions: Sequence[str] = (),
) -> Chat:
    """Build a chat that requests up to `count` rewrites; any paraphrase if `requests` is empty."""
    response_format = (
        "Make every listed change and no other. Keep the meaning, unless a change says otherwise."
        " Answer with the whole rewritten text and nothing else, one rewrite a line."
    )
    examples = (
        _FewShotExample(
            _format_rewriting_message(example_text, example_requests, len(rewrites)),
            _format_rewriting_reasoning(example_text, example_requests),
            "\n".join(rewrites),
        )
        for example_text, example_requests, rewrites in _REWRITING_EXAMPLES
    )
    message = _format_rewriting_message(text, requests, count, with_definitions=style != "brief")
    message = "\n".join([message, *instructions])
    return _build_chat(style, "Paraphrase the text.", response_format, examples, message)


def format_rewriting_instructions(request: RewriteRequest, seed: int) -> list[str]:
    """Return the lines for the strength, the goal and the frozen spans of `request`."""
    lines = [f"Change: {_FREE_CHANGES[key]}" for key in (request.strength, request.goal) if key]
    lines += (f"Keep: {_quote_spans(request.text, [span])}" for span in request.frozen_spans)
    return lines + [f"This is variation {seed}: avoid the most obvious wording."] * bool(seed)


def collapse_whitespace(text: str) -> str:
    """Replace each whitespace character with one space, which preserves character offsets."""
    return "".join(" " if character.isspace() else character for character in text)


def _build_chat(
    style: PromptStyle,
    task: str,
    response_format: str,
    examples: Iterable[_FewShotExample],
    user_message: str,
) -> Chat:
    with_reasoning = style == "chain-of-thought"
    if with_reasoning:
        task += f" First think step by step. Then write `{ANSWER_HEADER}` on a line of its own."
    system_message = task if style == "brief" else f"{task} {response_format}"
    chat = [{"role": "system", "content": system_message}]
    for example in examples if with_reasoning or style == "few-shot" else ():
        reasoning = f"{example.reasoning}\n{ANSWER_HEADER}\n" if with_reasoning else ""
        chat.append({"role": "user", "content": example.user_message})
        chat.append({"role": "assistant", "content": reasoning + example.response})
    return [*chat, {"role": "user", "content": user_message}]


def _get_definition(type_name: str) -> str:
    return TYPE_DEFINITIONS[find_type(type_name).slug]


def _format_pair(text1: str, text2: str) -> str:
    return f"Text 1: {collapse_whitespace(text1)}\nText 2: {collapse_whitespace(text2)}"


def _format_rewriting_message(
    text: str, requests: Sequence[TypeRequest], count: int, with_definitions: bool = True
) -> str:
    lines = [f"Text: {collapse_whitespace(text)}"]
    for request in requests:
        paraphrase_type = find_type(request.type)
        line = f"Change: {paraphrase_type.slug}{_format_location(text, request.span)}"
        if with_definitions:
            definition = TYPE_DEFINITIONS[paraphrase_type.slug]
            line += f" ({definition}: {' => '.join(paraphrase_type.example)})"
        lines.append(line)
    if count > 1:
        lines.append(f"Give up to {count} rewrites.")
    return "\n".join(lines)


def _format_location(text: str, span: Span | None) -> str:
    """Quote `span`, with its occurrence number if its text occurs more than once."""
    if span is None:
        return ""
    location = f" at {_quote_spans(text, [span])}"
    occurrences = find_phrase_spans(text, text[slice(*span)], ignore_case=True)
    if len(occurrences) > 1 and span in occurrences:
        location += f", occurrence {occurrences.index(span) + 1}"
    return location


def _quote_spans(text: str, spans: Iterable[Span]) -> str:
    """Quote the text of `spans`, merging those that only whitespace separates."""
    merged_spans: list[Span] = []
    for start, end in spans:
        is_adjacent = merged_spans and not text[merged_spans[-1][1] : start].strip()
        merged_spans.append((merged_spans.pop()[0] if is_adjacent else start, end))
    phrases = (collapse_whitespace(text[start:end]) for start, end in merged_spans)
    return f'"{SPAN_SEPARATOR.join(phrases)}"'


def _format_detection_reasoning(pair: LabelledPair) -> str:
    steps = (
        f"{_quote_spans(pair.text2, change.spans2)}: {_get_definition(change.type)}."
        for change in pair.changes or ()
    )
    return f"{' '.join(steps)} So the meaning {'is the same' if pair.paraphrase else 'differs'}."


def _format_rewriting_reasoning(text: str, requests: Sequence[TypeRequest]) -> str:
    steps = (
        f"I need {_get_definition(request.type)}{_format_location(text, request.span)}."
        for request in requests
    )
    return f"{' '.join(steps)} The rest stays as it is."
