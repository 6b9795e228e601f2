"""A ranker that scores each text once, for all systems, ratios and later runs."""

import hashlib
import json
import time
from collections.abc import Sequence

from sentprune.compressors.whole.ranker import CrossEncoderRanker
from sentprune.storage.cache import cache_dir
from sentprune.storage.files import write_text

_VERSION = 1


class CachedRanker:
    """Each score is stored with the time that it took, so that speeds are as without the cache."""

    def __init__(self, ranker: CrossEncoderRanker) -> None:
        self._ranker = ranker
        self.seconds_saved = 0.0

    def __call__(self, query: str, texts: Sequence[str]) -> Sequence[float]:
        key = json.dumps([_VERSION, str(self._ranker.model), query])
        path = cache_dir("relevance") / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        known: dict[str, list[float]] = json.loads(path.read_bytes()) if path.exists() else {}
        self.seconds_saved += sum(known[text][1] for text in texts if text in known)
        if new := [text for text in texts if text not in known]:
            start = time.process_time()
            scores = self._ranker(query, new)
            seconds = (time.process_time() - start) / sum(map(len, new))
            known |= {t: [score, seconds * len(t)] for t, score in zip(new, scores, strict=True)}
            write_text(path, json.dumps(known))
        return [known[text][0] for text in texts]
