"""The REST API. It delegates to the same services as the pages."""
