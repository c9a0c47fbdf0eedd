"""Where and when a scan was taken: transforms, sweep timing and waiting scans."""
