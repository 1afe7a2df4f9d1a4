"""Routing, tags, themes and the map: four uses of one space of documents."""

from citebrief.organize.page import map_html
from citebrief.organize.results import Accuracy, Cluster, Route
from citebrief.organize.themes import cluster

__all__ = ["Accuracy", "Cluster", "Route", "cluster", "map_html"]
