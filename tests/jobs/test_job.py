import json

import pytest

from paratypes.core.errors import InputError, RetryableError
from paratypes.jobs.job import Job, RowFailure, process_row


def test_fingerprint_depends_on_settings_manifest_device_and_language_model(tmp_path):
    def compute_fingerprint(settings=(), window=1, **options):
        manifest = {"kind": "detector", "format": 1, "files": {}, "window": window}
        (tmp_path / "paratypes.json").write_text(json.dumps(manifest))
        job = Job(dict, dict, settings, {"detector": str(tmp_path)}, **options)
        return job.compute_fingerprint()

    assert compute_fingerprint() == compute_fingerprint()
    overrides = {"settings": (1,), "window": 2, "device": "cuda", "language_model": "a/b"}
    fingerprints = {compute_fingerprint(**{name: value}) for name, value in overrides.items()}
    assert len({compute_fingerprint(), *fingerprints}) == 5


@pytest.mark.parametrize(
    ("error_class", "is_retryable"), [(InputError, False), (RetryableError, True)]
)
def test_process_row_converts_input_error_to_failure(error_class, is_retryable):
    def raise_error(_):
        raise error_class("cause")

    assert process_row(raise_error, {"id": 1}) == ({"id": 1}, RowFailure("cause", is_retryable))
