"""Record what int8 quantization needs to know of the fp32 image tower, in resources/model/.

python -m training.calibrate_int8 DATA
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import open_session
from photoorg.vision.graph import image_graph
from photoorg.vision.prepare import trial_picture
from photoorg.vision.shape import SIDE
from training.photos import published_image_weights


def main(data: Path) -> None:
    session = open_session(image_graph(published_image_weights(), probe=True).SerializeToString(), threads=2)
    names = [output.name for output in session.get_outputs()][1:]
    peaks = dict.fromkeys(names, 0)
    for path in sorted(data.glob("events/train/*/*.jpg"))[::3] + sorted(data.glob("scenes/train/*/*.jpg"))[::100]:
        pixels = np.asarray(Image.open(path).convert("RGB").resize((SIDE, SIDE)))
        for name, activations in zip(names, session.run(names, {"pixels": pixels}), strict=True):
            peaks[name] = np.maximum(peaks[name], np.abs(activations[0]).max(0))
    np.savez_compressed(RESOURCES / "model" / "peaks.npz", **{k: v.astype(np.float16) for k, v in peaks.items()})
    np.save(RESOURCES / "model" / "trial.npy", session.run(["embedding"], {"pixels": trial_picture()})[0][0])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
