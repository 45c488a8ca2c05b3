"""Chat models as detectors and edit proposers: prompts, backends and response parsing."""
