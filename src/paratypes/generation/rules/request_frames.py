"""Exchange the opening words of a request to an assistant, such as "please" and "can you"."""

import re

from paratypes.generation.rules.lexicon import load_word_classes

_COMMAND_FRAMES = ("", "please", "can you", "could you", "would you", "I'd like you to")
_WISH_FRAMES = ("I want to", "I'd like to", "I would like to", "I need to")
_REQUEST = re.compile(
    r"(?:(?P<wish>I(?: want| need|['’]d like| would like) to )|(?:(?:can|could|would|will) you )?)"
    r"(?:please,? )?(?P<body>(?P<verb>\w+) [^.!?\n]*?)(?:,? please)?(?P<end>[.!?]?)",
    re.IGNORECASE,
)
_COMMAND_START = re.compile(
    r"\w+ (?:[A-Z\d]|(?:an?|the|this|that|these|those|my|our|me|us|some|it|on|off|up|for)\b)"
)
_FINITE_VERB = re.compile(r"\b(?:is|are|was|were|has|have|does|did|will|won['’]t)\b")


def propose_request_frames(text: str) -> list[str]:
    """Return `text` in each other frame of its kind, or nothing if it is no command or wish."""
    match = _REQUEST.fullmatch(text)
    if not match or not (match["wish"] or _is_command(match)):
        return []
    body = match["body"][0].lower() + match["body"][1:]
    rewrites = []
    for frame in _WISH_FRAMES if match["wish"] else _COMMAND_FRAMES:
        end = match["end"] and ("?" if frame.endswith("you") else ".")
        rewrite = f"{frame} {body}{end}".lstrip()
        rewrites.append(rewrite[0].upper() + rewrite[1:] if text[0].isupper() else rewrite)
    return [rewrite for rewrite in rewrites if rewrite != text]


def _is_command(match: re.Match[str]) -> bool:
    """Exclude questions, tag questions, and an initial noun as in "Order 12 is late"."""
    classes, verb, body = load_word_classes(), match["verb"].lower(), match["body"]
    if verb not in classes["COMMAND"] or body.endswith(" you"):
        return False
    if match.start("body") > 0:
        return True
    may_be_noun = verb in classes["NOUN_COMMAND"] and (
        not _COMMAND_START.match(body) or _FINITE_VERB.search(body)
    )
    return not may_be_noun and match["end"] != "?"
