"""How each answer looks in the terminal."""

from citewalk.api.present.views import boards, insight, papers, paths, review, store

__all__ = ["boards", "insight", "papers", "paths", "review", "store"]
