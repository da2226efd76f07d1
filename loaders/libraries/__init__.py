"""Reference libraries. Each parser yields `Reference`s, and `reference` finds their ids."""
