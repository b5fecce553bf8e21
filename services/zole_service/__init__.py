"""The Zole server. Its command line and HTTP API are public; its modules are not."""

__version__ = "2.0.0"
