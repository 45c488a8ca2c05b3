"""Run Python code with recorded model results, so that only the code around the models is timed.

python benchmarks/replay.py RECORDING CODE

A call that RECORDING lacks runs the model, and is added to it.
"""

import atexit
import pickle
import sys
from pathlib import Path
from typing import Any

from paratypes import Detector, Generator


def replay_method(owner: type, name: str, results: dict[str, bytes]) -> None:
    method = getattr(owner, name)

    def get_result(model: object, *arguments: Any, **options: Any) -> Any:
        key = repr((name, arguments, options))
        if key not in results:
            results[key] = pickle.dumps(method(model, *arguments, **options))
        return pickle.loads(results[key])  # a new object, so that retaining it costs memory

    setattr(owner, name, get_result)


def main(recording_path: Path, code: str) -> None:
    results = pickle.loads(recording_path.read_bytes()) if recording_path.exists() else {}
    atexit.register(lambda: recording_path.write_bytes(pickle.dumps(results)))
    replay_method(Detector, "detect", results)
    replay_method(Generator, "generate", results)
    exec(code, {})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
