"""Where the server listens, where students reach it, and when that needs TLS."""

import ipaddress
import os
import re
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path

from labkit.base import files
from labkit.base.errors import LabError
from labkit.schema.classroom import fingerprint, server_url

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8770
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"


def checked_url(text: str, flag: str) -> str:
    if url := server_url(text):
        return url
    raise LabError(f"{flag} takes the address that students reach, such as https://class.example.edu:8770.")


def pin_of(cert: Path) -> str:
    """The fingerprint of the server's own certificate, which comes first in a chain."""
    found = re.search(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", files.read_text(cert, files.MB), re.DOTALL)
    try:
        return fingerprint(found[0] if found else "")
    except ValueError:
        raise LabError(f"{cert} holds no PEM certificate. Name the file that `serve --cert` gets.") from None


@dataclass(frozen=True)
class Address:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    cert: Path | None = None
    key: Path | None = None
    proxy: str | None = None  # the public address of a proxy that does the TLS
    no_tls: bool = False

    def bind(self) -> socket.socket:
        """Nothing listens until the TLS rules are met."""
        self._check_tls()
        try:
            # Without IPPROTO_TCP asyncio leaves Nagle's algorithm on, which costs 40 ms a call.
            found = socket.getaddrinfo(
                self.host.strip("[]"), self.port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
            )
            family, kind, protocol, _, place = min(found, key=lambda one: one[0])
            is_protected = ipaddress.ip_address(place[0]).is_loopback or self.cert or self.proxy
            if not (is_protected or self.no_tls):
                raise LabError(
                    f"On {self.host}, tokens and prompts would cross the network unencrypted. Give --cert FILE "
                    "and --key FILE, or --behind-proxy https://ADDRESS if a proxy does the TLS. On a network "
                    "that you trust, --no-tls serves plain HTTP."
                )
            sock = socket.socket(family, kind, protocol)
            try:
                if os.name == "posix":
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                sock.bind(place)
                sock.listen(2048)
            except OSError:
                sock.close()
                raise
        except (OSError, UnicodeError) as problem:
            raise LabError(
                f"Cannot listen on {self.host}, port {self.port} ({problem}). Give --host one of this "
                "machine's addresses, and --port one that is free."
            ) from None
        return sock

    def url(self, sock: socket.socket) -> str:
        number, port = sock.getsockname()[:2]
        host = socket.gethostname() if ipaddress.ip_address(number).is_unspecified else self.host.strip("[]")
        return self.proxy or f"http{'s' if self.cert else ''}://{f'[{host}]' if ':' in host else host}:{port}"

    def _check_tls(self) -> None:
        if self.proxy and not self.proxy.startswith("https://"):
            raise LabError("--behind-proxy takes an https:// address. For plain HTTP, give --no-tls instead.")
        if self.no_tls and (self.cert or self.proxy):
            raise LabError("--no-tls goes with neither --cert nor --behind-proxy. Leave one out.")
        if self.key and not self.cert:
            raise LabError("--key goes with --cert. Add the certificate's file.")
        if self.cert:
            try:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.cert, self.key, password="")
            except OSError as problem:
                raise LabError(
                    f"The certificate {self.cert} and its key cannot be used ({problem}). Give --cert the "
                    "chain and --key its private key, both as PEM files, with no passphrase."
                ) from None
