"""Immutable segments under one atomically replaced manifest, and the sync that keeps them current."""
