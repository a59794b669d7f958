from tests.servers.site import site

__all__ = ["site"]
