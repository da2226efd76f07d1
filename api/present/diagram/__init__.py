"""Diagrams: what one shows (`picture`), where it goes (`layout`), and its SVG."""
