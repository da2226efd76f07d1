"""Bibliographies. Each parser yields `Reference`s, and `reference` finds their ids."""
