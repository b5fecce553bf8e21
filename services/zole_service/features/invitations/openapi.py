"""The parameter of a path that names a seat."""

from zole_service.http.describing import PathParameter

SEAT = PathParameter("seat", "A seat, counted from 0.", 1, {"type": "integer", "minimum": 0})
