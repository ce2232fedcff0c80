"""An estimate of o200k_base that needs no vocabulary. `docs/figures.md` gives its error."""

from functools import cache, lru_cache
from pathlib import Path

from .estimate_features import features, pieces

#: Each line is a weight in hundredths of a token and the features that have it, between tabs.
TABLE = Path(__file__).with_name("estimate_weights.txt")
_TOKEN = 100


def estimate(text: str) -> int:
    return round(hundredths(text) / _TOKEN)


def hundredths(text: str) -> int:
    """Of a token. Unlike rounded figures, those of a text's chunks add up to its own."""
    return sum(map(_price, pieces(text)))


@lru_cache(maxsize=100_000)
def _price(piece: str) -> int:
    price = sum(filter(None, map(_weights().get, features(piece))))
    # No piece takes less than one token, or more than one for each byte.
    return max(_TOKEN, min(price, _TOKEN * len(piece.encode(errors="surrogatepass"))))


@cache
def _weights() -> dict[str, int]:
    weights: dict[str, int] = {}
    for line in TABLE.read_text("utf-8").splitlines():
        weight, *names = line.split("\t")
        weights.update(dict.fromkeys(names, int(weight)))
    return weights
