"""Extracting tables, text or JSON items from a file, without regard to what they mean."""
