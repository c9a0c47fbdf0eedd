"""From a scan to segments: samples, cuts, trails and ends."""
