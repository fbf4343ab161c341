"""Sentence embeddings, on the CPU."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightwiki.errors import NightwikiError

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
WIDTH = 384
MOST_TOKENS = 128
REMEMBERED = 50_000

Vectors = NDArray[np.float32]


class Embedder:
    """Loads its model on first use: from `folder`, else from the Hugging Face cache, downloading it once."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._known: OrderedDict[str, Vectors] = OrderedDict()
        self._guard = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. Threads may call this at once."""
        with self._guard:
            found = {text: self._known.pop(text) for text in dict.fromkeys(texts) if text in self._known}
            self._known.update(found)
            fresh = [text for text in dict.fromkeys(texts) if text not in found]
            run = partial(_run, *self._model) if fresh else None
        if run:
            # One text a run: the quantised model scales by its whole batch, so a text's vector, and with it
            # the facts, would depend on what else arrived that night.
            made = dict(zip(fresh, (_workers().map if len(fresh) > 1 else map)(run, fresh), strict=True))
            found |= made
            self.remember(fresh, made.values())
        return np.array([found[text] for text in texts], dtype=np.float32).reshape(len(texts), WIDTH)

    def knows(self, word: str) -> bool:
        """Whether the model's vocabulary has the word whole."""
        with self._guard:
            tokenizer, _ = self._model
        return len(tokenizer.encode(word).ids) <= 3  # with the marks of its start and end

    def remember(self, texts: Sequence[str], vectors: Iterable[Vectors]) -> None:
        """Take in what `embed` gave for these texts, here or in another process."""
        with self._guard:
            for text, vector in zip(texts, vectors, strict=True):
                self._known[text] = vector
                self._known.move_to_end(text)
            while len(self._known) > REMEMBERED:
                self._known.popitem(last=False)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        vocabulary, weights = (str(self._find(name)) for name in FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            raise NightwikiError(f"The embedding model at {weights} cannot be loaded: {error}") from None
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        return tokenizer.compile(), session

    def _find(self, name: str) -> Path:
        if self.folder is None:
            return _download(name)
        for path in (self.folder / name, self.folder / Path(name).name):
            if path.is_file():
                return path
        raise NightwikiError(f"[embeddings] folder {self.folder} lacks {name}, a file of {MODEL}.")


@cache
def embedder(folder: Path | None = None) -> Embedder:
    """One for the process, since loading takes a while."""
    return Embedder(folder)


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "embedding")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.cache_clear)  # threads do not survive a fork


def _run(tokenizer: Any, session: Any, text: str) -> Vectors:
    tokens = np.array([tokenizer.encode(text[: MOST_TOKENS * 12]).ids], dtype=np.int64)
    feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
    mean: Vectors = session.run(None, feed)[0][0].mean(axis=0)
    mean /= np.linalg.norm(mean)
    return mean


def _download(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(MODEL, name))
    except Exception as error:
        raise NightwikiError(
            f"The embedding model {MODEL} could not be downloaded from huggingface.co ({type(error).__name__}). "
            f"Without a connection, put {' and '.join(FILES)} in a folder and name it as [embeddings] folder."
        ) from None
