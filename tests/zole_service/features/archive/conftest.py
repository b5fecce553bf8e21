from tests.zole_service.features.interventions.conftest import players, table  # noqa: F401
