"""Training and ONNX export of detectors, generators and language models. Needs the train extra."""
