"""Concurrent requests to a server on the loopback interface."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

from support.web import PAIR, add_detect_hook, create_client, detect_row

from paratypes import TYPES, Generator
from paratypes.core.concurrency import count_cores


def test_concurrent_requests_match_sequential_results(client, detector):
    rows = [dict(zip(PAIR, paraphrase_type.example, strict=True)) for paraphrase_type in TYPES]
    with ThreadPoolExecutor(16) as executor:
        results = list(executor.map(lambda row: client.post("/api/detect", json=row).json(), rows))
    assert results == [detect_row(detector, row) for row in rows]


def test_short_job_is_not_blocked_by_long_jobs_or_generator_loading(serve, detector):
    started, release = Semaphore(0), Event()

    def block_on_keyword(text):
        if "zebra" in text:
            started.release()
            release.wait()

    def load_generator():
        block_on_keyword("zebra")
        return Generator("missing-directory")

    sentence = "The zebra crossed the wide river with its foal at dawn. "
    short_pair = {"text1": sentence, "text2": sentence.replace("wide", "broad")}
    long_pair = {name: text + " " * 1000 for name, text in short_pair.items()}
    jobs = [
        ("compare", short_pair),
        ("generate", {"text": "Hi."}),
        *[("detect", long_pair)] * count_cores(),
    ]
    with create_client(
        serve(add_detect_hook(detector, block_on_keyword), load_generator)
    ) as client:
        with ThreadPoolExecutor(len(jobs)) as executor:
            try:
                futures = [
                    executor.submit(client.post, f"/api/{endpoint}", json=row)
                    for endpoint, row in jobs
                ]
                assert all(started.acquire(timeout=60) for _ in jobs)
                assert client.post("/api/detect", json=PAIR).json() == detect_row(detector, PAIR)
                assert client.get("/health").json()["generator"] == "loading"
                assert not any(future.done() for future in futures)
            finally:
                release.set()
        assert [future.result().status_code for future in futures[:3]] == [200, 503, 200]
