"""Saving the weights that we train, and loading them into a network."""

from pathlib import Path

from safetensors.torch import load_file, save
from torch import Tensor

from vosflow.errors import VosflowError
from vosflow.files import atomic
from vosflow.models.runtime import Model
from vosflow.weights import CARD, WeightsCard


def save_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    # With safetensors' save_file, only the owner could read it, and a full disk is no OSError.
    with atomic(path) as draft:
        draft.write_bytes(save({name: t.contiguous() for name, t in tensors.items()}, metadata))


def save_weights(path: Path, weights: dict[str, Tensor], card: WeightsCard) -> None:
    save_tensors(path, weights, {CARD: card.model_dump_json()})


def load_weights(network: Model, path: Path) -> Model:
    """Fill every weight of the network. The file may hold more, such as a stream that is off."""
    # Some stored DeepLab decoders have each part inside a module named graph.
    stored = {name.replace(".graph.", "."): tensor for name, tensor in load_file(path).items()}
    try:
        network.load_state_dict({name: stored[name] for name in network.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise VosflowError(
            f"The weights {path} do not fit the network that the settings describe. "
            "Set weights=train."
        ) from error
    if not all(tensor.isfinite().all() for tensor in stored.values()):
        raise VosflowError(f"The weights {path} hold NaN. Replace them, or set weights=train.")
    return network
