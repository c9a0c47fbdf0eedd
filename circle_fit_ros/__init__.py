"""Find round things in 2D laser scans."""
