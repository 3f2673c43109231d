"""Frames as a GIF or an MP4."""

import io
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib import colormaps, rcParams
from PIL import Image

from neuroac.errors import InputError
from neuroac.plots.movie import PIXELS
from neuroac.plots.style import BLUE, MAGNITUDE, ORANGE

FRAMES_PER_SECOND = 20


def require_format(path: Path) -> None:
    if path.suffix.lower() not in (".gif", ".mp4", ".html"):
        raise InputError(f"{path} must end in .gif, .mp4 or .html.")
    if path.suffix.lower() == ".mp4" and not shutil.which(rcParams["animation.ffmpeg_path"]):
        raise InputError("An MP4 needs the ffmpeg program on PATH. Install it, or ask for a .gif.")


def encode(frames: Iterable[np.ndarray], suffix: str) -> bytes:
    return _gif(frames) if suffix.lower() == ".gif" else _mp4(frames)


def _gif(frames: Iterable[np.ndarray]) -> bytes:
    pictures: list[Image.Image] = []
    for frame in frames:
        picture = Image.fromarray(frame).convert("RGB")
        if not pictures:
            # One palette for all frames is quick, and does not flicker.
            sample = picture.copy()
            sample.paste(ORANGE, (0, 0, 40, 40))
            sample.paste(BLUE, (40, 0, 80, 40))
            shades = colormaps[MAGNITUDE](np.linspace(0, 1, PIXELS[0]), bytes=True)
            sample.paste(Image.fromarray(np.tile(shades, (20, 1, 1))), (0, 40))
            palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE)
        pictures.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
    file = io.BytesIO()
    options = {"duration": 1000 // FRAMES_PER_SECOND, "loop": 0, "optimize": False}
    pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], **options)
    return file.getvalue()


def _mp4(frames: Iterable[np.ndarray]) -> bytes:
    given = f"-f rawvideo -pix_fmt rgba -s {PIXELS[0]}x{PIXELS[1]} -r {FRAMES_PER_SECOND} -i -"
    wanted = "-c:v libx264 -preset veryfast -pix_fmt yuv420p -movflags +faststart"
    with tempfile.TemporaryDirectory(prefix="neuroac-") as folder:
        path = Path(folder, "movie.mp4")
        command = [rcParams["animation.ffmpeg_path"], *f"-v error {given} {wanted}".split(), path]
        try:
            with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
                assert ffmpeg.stdin
                ffmpeg.stdin.writelines(frame.tobytes() for frame in frames)
        except BrokenPipeError:
            pass  # it has said why, and its exit code is checked next
        if ffmpeg.returncode:
            raise InputError("ffmpeg could not write the MP4 (see above). Ask for a .gif instead.")
        return path.read_bytes()
