"""One module for each question, written against `Reader` and returning a pydantic answer."""
