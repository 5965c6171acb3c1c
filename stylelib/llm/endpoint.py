"""Where a hosted model's calls go, and which key may go with them."""

import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from stylelib.core.errors import StylelibError

OWN_KEY = "STYLELIB_API_KEY"
NO_KEY = "no-key"  # The SDKs insist on a key, and local servers accept any.
_HARMLESS_HEADERS = frozenset(
    """host accept accept-encoding connection content-type content-length transfer-encoding
    user-agent anthropic-version""".split()
)


@dataclass(frozen=True)
class Endpoint:
    """`vendors` says whether the vendor's variables are meant for this address."""

    url: str
    key: str = field(repr=False)
    key_variable: str
    vendors: bool

    def redacted(self, text: str) -> str:
        """Servers quote a key that they refuse, and failures are written to disk."""
        return text.replace(self.key, "[key]") if self.key else text

    def withhold_credentials(self, request: Any) -> None:
        """Unless a request is for the vendor, strip it to our own key and harmless headers.

        The SDKs add tokens and account names from the environment, and which depends on version.
        """
        key = self.key or NO_KEY
        for name, value in [] if self.vendors else list(request.headers.items()):
            if name not in _HARMLESS_HEADERS and value not in (key, f"Bearer {key}"):
                del request.headers[name]


def find_endpoint(provider: str, official_url: str, base_url: str | None) -> Endpoint:
    """The vendor's key goes to the vendor, or to the address that the vendor's variable names.

    Any other `base_url` gets STYLELIB_API_KEY, so that trying a server never hands it a real key.
    """
    prefix = provider.upper()
    usual = (os.environ.get(f"{prefix}_BASE_URL") or official_url).rstrip("/")
    url = usual if base_url is None else base_url.rstrip("/")
    _require_plain(url)
    vendors = url in (usual, official_url)
    variable = f"{prefix}_API_KEY" if vendors else OWN_KEY
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise StylelibError(f"{variable} holds characters that no key has. Set it again.")
    return Endpoint(url, key, variable, vendors)


def _require_plain(url: str) -> None:
    # The address is stored with a run, so it must hold no secret; nor is it quoted back here.
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable():
        raise StylelibError("The base URL must look like http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise StylelibError(
            f"The base URL must hold no user name, password or query. Put the key in {OWN_KEY}."
        )
