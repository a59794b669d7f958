"""A sentence-embedding model that runs on this machine."""

import asyncio
import hashlib
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from deep_inquire.errors import ServiceError, UsageError

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the quickest first
_MOST_TOKENS = 256


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        weights = _weights_in(folder)
        if not weights:
            raise UsageError(
                f"embedding_model: {folder} must hold {_TOKENIZER} and one of {', '.join(_WEIGHTS)}"
            )
        _require("onnxruntime", "tokenizers")
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the runtime reports its use to its maker
        import onnxruntime
        import tokenizers
        from onnxruntime.capi import onnxruntime_pybind11_state as runtime

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        broken = (
            runtime.Fail,
            runtime.InvalidArgument,
            runtime.InvalidGraph,
            runtime.InvalidProtobuf,
        )
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(folder / _TOKENIZER))
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except (OSError, ValueError, *broken) as error:
            raise UsageError(f"embedding_model: cannot load {folder}: {error}") from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        with weights.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").hexdigest()

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        # One at a time: that needs no padding, and a quantized model's result depends on its batch.
        return await asyncio.to_thread(lambda: [self._vector(text) for text in texts])

    def _vector(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        if unknown := set(self._inputs) - known.keys():
            raise UsageError(f"embedding_model does not embed text: it takes {min(unknown)}")
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        vector: list[float] = np.atleast_2d(output).mean(axis=0).tolist()
        return vector


def from_hub(name: str, *, may_download: bool) -> Path:
    """The model's folder in the hub's cache. The hub is asked only if the model is not there."""
    _require("onnxruntime", "tokenizers", "huggingface_hub")
    import huggingface_hub as hub
    from huggingface_hub.utils import httpx  # the one that the hub uses

    try:
        cached = hub.try_to_load_from_cache(name, _TOKENIZER)
        if isinstance(cached, str) and _weights_in(folder := Path(cached).parent):
            return folder
        if not may_download:
            raise UsageError(
                f"The embedding model {name} is not on this machine, and a run does not download "
                "it. Run `deep-inquire find` once with the same setting"
            )
        offered = hub.list_repo_files(name)
        weights = next((file for file in _WEIGHTS if file in offered), None)
        if not weights:
            raise UsageError(f"embedding_model: {name} has none of {', '.join(_WEIGHTS)}")
        hub.hf_hub_download(name, weights)
        return Path(hub.hf_hub_download(name, _TOKENIZER)).parent
    except (OSError, ValueError, httpx.HTTPError) as error:
        cause = " ".join(str(error).split())
        raise ServiceError(f"Cannot download the embedding model {name}: {cause}") from error


def _weights_in(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


def _require(*packages: str) -> None:
    for package in packages:
        if not find_spec(package):
            raise UsageError(
                f"This embedding_model needs {package}. In Deep Inquire's folder, run: "
                "pip install '.[meaning]'"
            )
