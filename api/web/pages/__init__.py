"""The explorer's pages. A page's whole state is in its URL."""

from citewalk.api.web.pages import boards, lists, maps, news, papers, reading, reviews
from citewalk.api.web.pages.routing import router

__all__ = ["boards", "lists", "maps", "news", "papers", "reading", "reviews", "router"]
