"""Small text encoders on onnxruntime, which features, guards and methods share."""
