"""How each answer looks in the terminal."""

from citewalk.api.present.views import boards, field, insight, news, papers, paths, review, store

__all__ = ["boards", "field", "insight", "news", "papers", "paths", "review", "store"]
