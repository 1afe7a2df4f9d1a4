"""The page and the HTTP API. They need the `server` extra."""
