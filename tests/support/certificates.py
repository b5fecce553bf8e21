"""A self-signed certificate for 127.0.0.1, or for a host's name alone."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Certificate:
    def __init__(self, folder, host=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.certificate, self.key = folder / "redis.crt", folder / "redis.key"
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string("CN=zole tests")
        subject = x509.DNSName(host) if host else x509.IPAddress(ip_address("127.0.0.1"))
        address = x509.SubjectAlternativeName([subject])
        days = now - timedelta(days=1), now + timedelta(days=1)
        signed = (
            x509.CertificateBuilder(name, name, key.public_key(), 1, *days)
            .add_extension(address, critical=False)
            .sign(key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        self.certificate.write_bytes(signed.public_bytes(pem))
        self.key.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )

    @property
    def server_options(self):
        return (
            *("--tls-cert-file", self.certificate, "--tls-key-file", self.key),
            *("--tls-ca-cert-file", self.certificate, "--tls-auth-clients", "no"),
            *("--tls-replication", "yes", "--tls-cluster", "yes"),
        )
