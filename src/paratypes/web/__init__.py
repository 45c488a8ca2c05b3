"""The web page and the HTTP API. Requires the `web` extra."""
