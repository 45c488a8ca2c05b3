import json

from paratypes import Change, Detection


def test_detection_round_trips_through_json():
    changes = (Change("entity", ((2, 3),), ((2, 3),)),)
    detection = Detection("a b c d", "a x", False, 0.2, changes, "a warning")
    assert Detection.from_dict(json.loads(json.dumps(detection.to_dict()))) == detection
