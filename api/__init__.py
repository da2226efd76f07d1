"""The interfaces: Python (`library`), the command line, HTTP, the explorer and MCP."""
