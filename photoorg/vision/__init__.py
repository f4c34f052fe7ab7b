"""Seeing: SigLIP, built into ONNX graphs here and run with onnxruntime."""
