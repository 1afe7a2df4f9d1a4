"""Pretrained models on ONNX Runtime. Nothing here knows of documents."""
