"""Werman and Keren's fits of shapes to point sets. The node does not use this package."""

from circle_fit_ros.shapes.fitting import ShapeFit, fit_shape
from circle_fit_ros.shapes.shape import FitError

__all__ = ["FitError", "ShapeFit", "fit_shape"]
