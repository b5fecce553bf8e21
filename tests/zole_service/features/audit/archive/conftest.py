from tests.zole_service.features.operations.interventions.conftest import players, table  # noqa: F401
