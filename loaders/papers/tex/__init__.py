"""As much of TeX as decides what a paper prints: its inputs, macros and conditionals."""
