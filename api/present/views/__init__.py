"""How each answer looks in the terminal."""

from citewalk.api.present.views import boards, insight, papers, paths, store

__all__ = ["boards", "insight", "papers", "paths", "store"]
