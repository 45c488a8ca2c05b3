"""An HTTP client and request data for the tests of the web server."""

import copy

import httpx

PAIR = {"text1": "They buy a house.", "text2": "They purchase a house."}
JSON_HEADERS = {"Content-Type": "application/json"}
BINARY_HEADERS = {"Content-Type": "application/octet-stream"}


def create_client(base_url):
    return httpx.Client(base_url=base_url, trust_env=False, timeout=120)


def detect_row(detector, row):
    """Return the expected response body for `row`, computed without the server."""
    return detector.detect(row["text1"], row["text2"]).to_dict()


def add_detect_hook(detector, hook):
    """Return a copy of `detector` that calls `hook` with the joined texts before each detection."""

    def detect_with_hook(*texts, **options):
        hook(" ".join(texts))
        return detector.detect(*texts, **options)

    hooked_detector = copy.copy(detector)
    hooked_detector.detect = detect_with_hook
    return hooked_detector
