"""DreamHouse's HTTP API. It needs the `server` extra, and is not in the extension's zip."""
