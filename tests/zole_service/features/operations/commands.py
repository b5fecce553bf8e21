"""The `zole` command, run in this process."""

from click.testing import CliRunner

from zole_service.cli.main import zole


def run(settings, *arguments, status=0, **options):
    flags = ["--data-dir", settings.data_dir]
    flags += ["--redis-url", settings.redis_url] if settings.redis_url else []
    result = CliRunner().invoke(
        zole, [*map(str, [*arguments, *flags])], catch_exceptions=False, **options
    )
    assert result.exit_code == status, result.output
    return result
