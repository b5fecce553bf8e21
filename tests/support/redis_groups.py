"""Real Redis servers that work together on loopback: a cluster, or a pair behind Sentinel."""

from contextlib import ExitStack, suppress
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.retry import Retry

from tests.support.redis_server import RedisServer
from tests.support.waiting import eventually, free_port

_QUICK_SYNC = ("--repl-diskless-sync-delay", "0")


class Node(RedisServer):
    """A server that may ask for a password, and speak only TLS with a `Certificate`."""

    def __init__(self, folder, *options, password=None, tls=None, binary=None, config=None):
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(folder, *options, binary=binary)
        if config is not None:
            (folder / "redis.conf").write_text(config)
            self._argv.insert(1, folder / "redis.conf")
        if password:
            self._argv += ["--requirepass", password, "--masterauth", password]
        if tls:
            self._argv += ["--port", "0", "--tls-port", str(self.port), *tls.server_options]
        self.client = redis.Redis(
            "127.0.0.1",
            self.port,
            password=password,
            protocol=2,
            socket_timeout=30,
            retry=Retry(NoBackoff(), 1),
            **(
                {"ssl": True, "ssl_ca_certs": str(tls.certificate), "ssl_check_hostname": False}
                if tls
                else {}
            ),
        )

    def cluster(self, *words):
        return self.client.execute_command("CLUSTER", *words)

    @property
    def is_primary(self):
        return self.client.info("replication")["role"] == "master"

    @property
    def follows(self):
        """The port of the primary that it is in step with, if any."""
        info = self.client.info("replication")
        return info["master_port"] if info.get("master_link_status") == "up" else None

    @property
    def has_replica(self):
        return self.client.info("replication").get("slave0", {}).get("state") == "online"

    def confirms_writes(self):
        """Whether a replica confirms a write. One that is newly online may get none for a second.

        The write is a message, which leaves no key behind. A cluster would not replicate it.
        """
        pipeline = self.client.pipeline(transaction=False)
        _, replicas = pipeline.publish("probe", "").wait(1, 100).execute()
        return replicas > 0


class _Group:
    def __enter__(self):
        with ExitStack() as self._running:
            self._start()
            self._running = self._running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def _run(self, node):
        return self._running.enter_context(node)


def url_of(kind, nodes, path="", password=None, tls=None, **options):
    options |= {"ssl_ca_certs": str(tls.certificate)} if tls else {}
    query = "&".join(f"{name}={quote(value, safe='')}" for name, value in options.items() if value)
    login = f":{quote(password, safe='')}@" if password else ""
    hosts = ",".join(f"127.0.0.1:{node.port}" for node in nodes)
    return f"redis{'s' if tls else ''}{kind}://{login}{hosts}{path}?{query}".rstrip("?")


class Cluster(_Group):
    """Primaries, three by default, and if `replicated` a replica of each."""

    def __init__(self, folder, *options, replicated=False, primaries=3, **security):
        self._size = primaries
        self._folder, self._replicated, self._security = folder, replicated, security
        self._options = (
            *("--cluster-enabled", "yes", "--cluster-allow-replica-migration", "no"),
            *("--cluster-replica-validity-factor", "0", *_QUICK_SYNC, *options),
        )

    def _start(self):
        self.nodes, buses = [], []
        for number in range(self._size * (2 if self._replicated else 1)):
            buses.append(free_port())
            options = (*self._options, "--cluster-port", str(buses[-1]))
            node = Node(self._folder / f"node-{number}", *options, **self._security)
            self.nodes.append(self._run(node))
            node.cluster("SET-CONFIG-EPOCH", number + 1)
        self.url = url_of("+cluster", self.nodes, **self._security)
        for number, node in enumerate(self.nodes[: self._size]):
            first, end = (REDIS_CLUSTER_HASH_SLOTS * n // self._size for n in (number, number + 1))
            node.cluster("ADDSLOTSRANGE", first, end - 1)
        for number, node in enumerate(self.nodes):
            for other, bus in zip(self.nodes[:number], buses, strict=False):
                node.cluster("MEET", "127.0.0.1", other.port, bus)
        for primary, replica in zip(self.nodes, self.nodes[self._size :], strict=False):
            name = primary.cluster("MYID")
            eventually(lambda name=name, replica=replica: name in replica.cluster("NODES"))
            replica.cluster("REPLICATE", name)
        eventually(self.is_whole, every=0.1)

    def is_whole(self):
        """Every node is up, they agree on who holds what, and every replica is in step."""
        with suppress(redis.RedisError):
            maps = [sorted(node.cluster("SLOTS")) for node in self.nodes]
            return (
                all(b"cluster_state:ok" in node.cluster("INFO") for node in self.nodes)
                and all(_owners(each) == _owners(maps[0]) for each in maps)
                and len(self.primaries) == self._size
                and all(node.has_replica or node.follows for node in self.nodes if self._replicated)
            )
        return False

    @property
    def primaries(self):
        return [node for node in self.nodes if node.is_primary]

    def primary_of(self, key):
        slot = key_slot(key.encode())
        ranges = self.nodes[0].cluster("SLOTS")
        port = next(owner[1] for first, last, owner, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    def replica_of(self, primary):
        return next((node for node in self.nodes if node.follows == primary.port), None)

    def move_slot(self, key, target, midway=lambda: None):
        """Reshard as redis-cli does, calling `midway` after each batch of keys."""
        slot, source = key_slot(key.encode()), self.primary_of(key)
        target.cluster("SETSLOT", slot, "IMPORTING", source.cluster("MYID"))
        source.cluster("SETSLOT", slot, "MIGRATING", target.cluster("MYID"))
        password = self._security.get("password")
        while keys := source.cluster("GETKEYSINSLOT", slot, 20):
            source.client.migrate(
                "127.0.0.1", target.port, keys, 0, 30_000, replace=True, auth=password
            )
            midway()
        for node in (target, source):
            node.cluster("SETSLOT", slot, "NODE", target.cluster("MYID"))


def _owners(ranges):
    return [(first, last, [node[1] for node in nodes]) for first, last, *nodes in ranges]


class Sentinelled(_Group):
    """A primary, a replica, and one Sentinel that has a password of its own if they have one."""

    def __init__(self, folder, *options, password=None, tls=None):
        self._folder, self._options = folder, (*_QUICK_SYNC, *options)
        self._security = {"password": password, "tls": tls}

    def _start(self):
        self.primary = self._run(Node(self._folder / "primary", *self._options, **self._security))
        following = (*self._options, "--replicaof", "127.0.0.1", str(self.primary.port))
        self.replica = self._run(Node(self._folder / "replica", *following, **self._security))
        eventually(self.primary.confirms_writes)

        password, tls = self._security.values()
        own = password and f"{password}-of-sentinel"
        config = [
            f"sentinel monitor zole 127.0.0.1 {self.primary.port} 1",
            "sentinel down-after-milliseconds zole 2000",
            "sentinel failover-timeout zole 5000",
            f'sentinel auth-pass zole "{password}"' if password else "",
        ]
        folder, text = self._folder / "sentinel", "\n".join(config)
        self.sentinel = self._run(Node(folder, "--sentinel", config=text, password=own, tls=tls))
        eventually(lambda: self.sentinel.client.sentinel_slaves("zole"))
        self.url = url_of(
            "+sentinel", [self.sentinel], "/zole", password, tls, sentinel_password=own
        )
