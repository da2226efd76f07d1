"""A small TeX interpreter, which follows a paper's inputs, macros and conditionals."""
