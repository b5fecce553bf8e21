"""Giving back what a crowd of watchers made this process take."""

import ctypes
import gc

from zole_service.bootstrap import Service


def shrink(service: Service) -> None:
    """It stalls the process for some milliseconds, so it is only for when a crowd has left."""
    if pool := getattr(service.redis, "connection_pool", None):
        pool.disconnect(inuse_connections=False)
    gc.collect()
    # glibc keeps freed pages unless it is asked. Other allocators have no such call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
