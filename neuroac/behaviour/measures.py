"""The measures of one track."""

from math import nan
from typing import Any

import numpy as np

from neuroac.behaviour.track import Track

# Ours, in pool radii.
WALL_RING, HEADING_AFTER = 0.2, 0.2
QUADRANTS = ("target", "anticlockwise", "opposite", "clockwise")


def measures(track: Track) -> dict[str, Any]:
    """One row of the table. docs/measuring.md defines each column."""
    travelled = np.concatenate([[0], abs(np.diff(track.position)).cumsum()])
    time, position = track.time[track.swim], track.position[track.swim]
    path, duration = travelled[len(time) - 1], time[-1] - time[0]
    # Each sample stands for half of the time to either neighbour, however uneven they are.
    edges = np.concatenate([time[:1], (time[1:] + time[:-1]) / 2, time[-1:]])
    seconds = edges[1:] - edges[:-1]

    def mean(values: np.ndarray) -> float:
        return values @ seconds / duration if duration else nan

    placed = track.platform is not None
    platform = complex(nan, nan) if track.platform is None else track.platform
    first_visit = track.visits[0, 0] if len(track.visits) else None
    goal = first_visit if track.probe else track.arrival
    ring = track.wall_m or WALL_RING * track.pool_radius
    return {
        "file": track.file,
        "samples": len(track.time),
        "duration_s": track.time[-1] - track.time[0],
        "path_length_m": travelled[-1],
        "latency_s": track.latency if placed or track.probe else nan,
        "path_to_platform_m": path if placed or track.probe else nan,
        "found": int(track.arrival is not None) if placed or track.probe else None,
        "speed_m_per_s": path / duration if duration else nan,
        **_quadrant_times(position, seconds, platform),
        "crossings": len(track.visits) if placed else None,
        "first_crossing_s": nan if first_visit is None else track.time[first_visit] - track.began,
        "proximity_m": mean(abs(position - platform)),
        "thigmotaxis": mean(abs(position) > track.pool_radius - ring),
        "heading_error_deg": _heading_error(position, platform, HEADING_AFTER * track.pool_radius),
        "path_efficiency": (
            abs(track.position[goal] - track.position[0]) / travelled[goal] if goal else nan
        ),
        "lost_samples": track.lost_samples,
        "outside_samples": np.count_nonzero(abs(track.position) > 1.000001 * track.pool_radius),
        "platform_x_m": platform.real,
        "platform_y_m": platform.imag,
        "probe": int(track.probe),
        "part": track.part,
        "rat": track.rat,
        "day": track.day,
        "trial": track.trial,
    }


def quadrants(position: np.ndarray, platform: complex) -> np.ndarray:
    """Which of the `QUADRANTS` each place is in. The first is centred on the platform."""
    turns = np.angle(position / platform) / (np.pi / 2)
    # A simulated rat can swim exactly along an edge, which the pool counts as outside the target.
    return np.round(turns * (1 + 1e-6)).astype(int) % 4


def _quadrant_times(position: np.ndarray, seconds: np.ndarray, platform: complex) -> dict[str, Any]:
    times = np.full(4, nan)
    if abs(platform) > 0:  # one in the middle has no quadrant
        times = np.bincount(quadrants(position, platform), seconds, 4)
    return {f"quadrant_{name}_s": x for name, x in zip(QUADRANTS, times, strict=True)}


def _heading_error(position: np.ndarray, platform: complex, distance: float) -> float:
    away = position - position[0]
    far = abs(away) >= distance
    heading, wanted = away[far.argmax() if far.any() else -1], platform - position[0]
    return abs(np.angle(heading * wanted.conjugate(), deg=True)) if heading and wanted else nan
