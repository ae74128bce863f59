"""The one implementation behind the Python API, the JSON API and the MCP server."""
