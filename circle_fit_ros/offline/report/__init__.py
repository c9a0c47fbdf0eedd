"""The HTML report: one file, of a size that does not grow with the recording."""

from circle_fit_ros.offline.report.page import Report

__all__ = ["Report"]
