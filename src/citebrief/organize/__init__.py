"""Routing, tags, themes and the map: four uses of one space of documents."""

from citebrief.organize.page import map_html
from citebrief.organize.results import Cluster
from citebrief.organize.themes import cluster

__all__ = ["Cluster", "cluster", "map_html"]
