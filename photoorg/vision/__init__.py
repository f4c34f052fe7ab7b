"""Embeddings of pictures and texts, by the SigLIP model, built into ONNX graphs here and run with onnxruntime."""
