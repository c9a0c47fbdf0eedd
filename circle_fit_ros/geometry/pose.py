"""A rigid motion in space."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import acos, fabs, sin, sqrt
else:
    from cython.cimports.libc.math import acos, fabs, sin, sqrt

FARTHEST = 1e9  # m; past any map, and short of overflow in the squares
NEARLY_PARALLEL = 1 - 1e-9  # above this cosine, slerp would divide by almost nothing


class Pose:
    """A rotation by the quaternion (qx, qy, qz, qw), then a shift by (x, y, z)."""

    def __init__(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        qx: float = 0.0,
        qy: float = 0.0,
        qz: float = 0.0,
        qw: float = 1.0,
    ) -> None:
        """Normalises the quaternion. Raises ValueError if the numbers are no rigid motion."""
        self.x, self.y, self.z = x, y, z
        self.qx, self.qy, self.qz, self.qw = qx, qy, qz, qw
        norm = sqrt(self.qx**2 + self.qy**2 + self.qz**2 + self.qw**2)
        if not (fabs(self.x) + fabs(self.y) + fabs(self.z) + norm < FARTHEST and norm > 1e-9):
            raise ValueError("a pose needs finite numbers and a quaternion that is not zero")
        self.qx /= norm
        self.qy /= norm
        self.qz /= norm
        self.qw /= norm

    def __repr__(self) -> str:
        return f"Pose{(self.x, self.y, self.z, self.qx, self.qy, self.qz, self.qw)}"

    def rotate(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        """The image of a direction."""
        tx = 2 * (self.qy * z - self.qz * y)
        ty = 2 * (self.qz * x - self.qx * z)
        tz = 2 * (self.qx * y - self.qy * x)
        return (
            x + self.qw * tx + self.qy * tz - self.qz * ty,
            y + self.qw * ty + self.qz * tx - self.qx * tz,
            z + self.qw * tz + self.qx * ty - self.qy * tx,
        )

    def apply(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        """The image of a point."""
        x, y, z = self.rotate(x, y, z)
        return x + self.x, y + self.y, z + self.z

    def compose(self, inner: Pose) -> Pose:
        """The motion that applies `inner`, then this one."""
        x, y, z = self.apply(inner.x, inner.y, inner.z)
        return make_pose(
            x,
            y,
            z,
            self.qw * inner.qx + self.qx * inner.qw + self.qy * inner.qz - self.qz * inner.qy,
            self.qw * inner.qy - self.qx * inner.qz + self.qy * inner.qw + self.qz * inner.qx,
            self.qw * inner.qz + self.qx * inner.qy - self.qy * inner.qx + self.qz * inner.qw,
            self.qw * inner.qw - self.qx * inner.qx - self.qy * inner.qy - self.qz * inner.qz,
        )

    def inverse(self) -> Pose:
        back = make_pose(0, 0, 0, -self.qx, -self.qy, -self.qz, self.qw)
        back.x, back.y, back.z = back.rotate(-self.x, -self.y, -self.z)
        return back

    def towards(self, end: Pose, fraction: float) -> Pose:
        """Interpolates as tf2 does: the shift linearly, the rotation by the shorter way round."""
        cosine = self.qx * end.qx + self.qy * end.qy + self.qz * end.qz + self.qw * end.qw
        mine, theirs = 1 - fraction, fraction
        if fabs(cosine) < NEARLY_PARALLEL:
            angle = acos(fabs(cosine))
            mine, theirs = sin(mine * angle) / sin(angle), sin(theirs * angle) / sin(angle)
        if cosine < 0:
            theirs = -theirs
        return make_pose(
            self.x + fraction * (end.x - self.x),
            self.y + fraction * (end.y - self.y),
            self.z + fraction * (end.z - self.z),
            mine * self.qx + theirs * end.qx,
            mine * self.qy + theirs * end.qy,
            mine * self.qz + theirs * end.qz,
            mine * self.qw + theirs * end.qw,
        )

    def matches(self, other: Pose) -> bool:
        """Whether the numbers are the very same, as when a fixed transform is sent again."""
        shift = fabs(self.x - other.x) + fabs(self.y - other.y) + fabs(self.z - other.z)
        turn = fabs(self.qx - other.qx) + fabs(self.qy - other.qy) + fabs(self.qz - other.qz)
        return shift + turn == 0 and self.qw == other.qw


def make_pose(x: float, y: float, z: float, qx: float, qy: float, qz: float, qw: float) -> Pose:
    """A pose from numbers known to be sound, without the cost of a Python call."""
    pose = Pose.__new__(Pose)
    pose.x, pose.y, pose.z = x, y, z
    pose.qx, pose.qy, pose.qz, pose.qw = qx, qy, qz, qw
    return pose
