"""How the OpenAPI document describes a report's id in a path."""

from zole_service.http.describing import PathParameter

REPORT_ID = PathParameter("report_id", "A report's `id`.", errors={404: "report_not_found"})
