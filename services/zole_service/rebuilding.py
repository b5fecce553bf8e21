"""Making again, while play goes on, all that derives from the histories."""

from zole_service.eventstore.derived import rebuild_derived
from zole_service.eventstore.repository import repositories
from zole_service.feature_list import Features
from zole_service.hooks import Hooks
from zole_service.lifecycle import REBUILD, OnProgress, Rebuilt
from zole_service.parts import Parts
from zole_service.redis.protocol import Client
from zole_service.redis.scanning import ServerWatch


def rebuild(parts: Parts, progress: OnProgress = lambda *_: None) -> Rebuilt:
    report, watch = Rebuilt(), ServerWatch(parts.get(Client))
    for repository in repositories(parts.get(Features)):
        rebuild_derived(parts.get(repository), report, progress)
    for rebuild_feature in parts.get(Hooks).of(REBUILD):
        rebuild_feature(report, progress)
    watch.check()
    return report
