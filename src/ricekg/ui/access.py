"""Who may change the workspace through the browser."""

import hmac
import ipaddress
import threading
import time
from dataclasses import dataclass, field

from ricekg.core.messages import RicekgError

PASSWORD_VARIABLE = "RICEKG_PASSWORD"
SHORTEST_PASSWORD = 12
_SECONDS_AFTER_A_MISS = 1.0
_one_guess_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Access:
    """With neither `is_open` nor a password, nobody may edit."""

    is_open: bool
    password: str | None = field(default=None, repr=False)

    def accepts(self, guess: str) -> bool:
        with _one_guess_at_a_time:
            if self.password and hmac.compare_digest(_bytes(guess), _bytes(self.password)):
                return True
            time.sleep(_SECONDS_AFTER_A_MISS)
            return False


def access_for(host: str, *, read_only: bool = False, password: str | None = None) -> Access:
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError as error:
        raise RicekgError(
            f"--host takes an IP address, such as 127.0.0.1 or 0.0.0.0, not {host!r}."
        ) from error
    if password is None:
        return Access(is_open=is_loopback and not read_only)
    if read_only:
        raise RicekgError("Choose one of --read-only and --allow-editing.")
    if len(password) < SHORTEST_PASSWORD:
        raise RicekgError(
            f"Editing needs a login. Set {PASSWORD_VARIABLE} to a password of at least "
            f"{SHORTEST_PASSWORD} characters."
        )
    return Access(is_open=False, password=password)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
