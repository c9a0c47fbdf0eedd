"""Noise as it shows in a short window of a scan: the part that no line or gentle arc has."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.segments.samples import Samples
else:
    from cython.cimports.libc.math import fabs, sqrt

# A window that bends by more than this (m), plus a quarter of its width, spans two objects.
SHARPEST_BEND = 0.05


def wiggle(samples: "Samples", first: int, stride: int) -> float:
    """The cubic part of four samples, `stride` apart, scaled to the noise of one.

    It is negative if the window is no smooth surface.
    """
    t0, t1 = samples.bearings[first], samples.bearings[first + stride]
    t2, t3 = samples.bearings[first + 2 * stride], samples.bearings[first + 3 * stride]
    if t3 - t0 > 6 * stride * samples.spacing:
        return -1.0
    # A wall is straight in inverse range, however oblique.
    u0, u1 = 1 / samples.ranges[first], 1 / samples.ranges[first + stride]
    u2, u3 = 1 / samples.ranges[first + 2 * stride], 1 / samples.ranges[first + 3 * stride]
    distance = 4 / (u0 + u1 + u2 + u3)
    metres, width = distance * distance, distance * (t3 - t0)

    # Tilt and bend are independent of the wiggle, so choosing by them biases nothing.
    tilt, bend = 0.9 * (u3 - u0) + 0.3 * (u2 - u1), u0 - u1 - u2 + u3
    if fabs(tilt) * metres > width + SHARPEST_BEND:
        return -1.0
    if fabs(bend) * metres > width / 4 + SHARPEST_BEND:
        return -1.0

    # The third divided difference.
    w0 = -(t2 - t1) * (t3 - t1) * (t3 - t2)
    w1 = (t2 - t0) * (t3 - t0) * (t3 - t2)
    w2 = -(t1 - t0) * (t3 - t0) * (t3 - t1)
    w3 = (t1 - t0) * (t2 - t0) * (t2 - t1)
    scale = sqrt(1 / (w0 * w0 + w1 * w1 + w2 * w2 + w3 * w3 + 1e-300))
    return float(fabs(w0 * u0 + w1 * u1 + w2 * u2 + w3 * u3) * metres * scale)
