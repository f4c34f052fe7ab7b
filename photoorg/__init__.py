"""A desktop photo organizer that shows photos as named events and trips."""

import os

__version__ = "1.0.0"

# Here, because every process imports this file before the libraries that read these variables.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# We run one process or thread a core ourselves; BLAS threads on top would only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
