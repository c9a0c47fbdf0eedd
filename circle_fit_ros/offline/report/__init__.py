"""The HTML report: one file, whose size grows with the landmarks and not with the scans."""

from circle_fit_ros.offline.report.page import Report

__all__ = ["Report"]
