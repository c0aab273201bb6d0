"""The weights that we train, and the card inside each file that says what made them."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open

from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION
from vosflow.models.hub import fetch, local_path
from vosflow.settings.values import Part

REFERENCE = Path(__file__).resolve().parent
CARD = "vosflow"
"""The key of the card in a safetensors file's metadata."""


PRETRAINED = ("encoder", "stem", "checkpoint")
"""The keys under which a network's settings name a pretrained model."""

Curves = dict[str, dict[int, float]]
"""The loss and the scores on dev, each by step."""


def file_name(part: str) -> str:
    return f"{part}.safetensors"


class WeightsCard(BaseModel):
    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    checksums: dict[str, str]
    """Of the pretrained models with which the weights were trained, by their key."""
    dataset: str
    train_sequences: list[str]
    dev_sequences: list[str]
    licence: str
    step: int
    dev_j: float
    commit: str
    hardware: str
    fingerprint: dict[str, str]
    curves: Curves = {}

    def misfit(self, part: Part, settings: dict[str, Any]) -> str | None:
        """Name the setting that these weights cannot serve. Input sizes are free to differ."""
        for key in _architecture(part, settings):
            wanted, model = _look_up(settings, key), key.rpartition(".")[2]
            if model in self.checksums and local_path(wanted):
                # A local model is known by its contents: its name says nothing of what is in it.
                if fetch(wanted).revision != self.checksums[model]:
                    return f"{key}, {wanted}, is not the model they were trained with"
            elif wanted != (trained := _look_up(self.settings, key)):
                return f"{key} is {wanted}, but they were trained with {trained}"
        return None


def _architecture(part: Part, settings: dict[str, Any]) -> list[str]:
    """The settings under which a part's weights must have been trained."""
    appearance = [f"appearance.{key}" for key in settings.get("appearance", ())]
    match part:
        case "appearance":
            return appearance
        case "objectness":
            return ["objectness.width", "appearance.encoder"]
        case "detector":
            return ["detector.config"]
    motion = [f"streams.motion_stream.{key}" for key in settings["streams"]["motion_stream"]]
    # Jointly trained weights also serve the motion stream alone, which has an output of its own.
    fused = ["streams.appearance", "streams.fusion", *appearance] if appearance else []
    return ["streams.motion", "streams.remove_camera", *motion, *fused]


def _look_up(settings: dict[str, Any], key: str) -> Any:
    section, dot, rest = key.partition(".")
    return _look_up(settings.get(section, {}), rest) if dot else settings.get(key)


def read_card(path: Path) -> WeightsCard:
    remedy = (
        "Set weights to reference, train, or a folder of weights that vosflow trained. "
        'For one part only, write it as "weights={streams: FOLDER}".'
    )
    if not path.is_file():
        raise VosflowError(f"The weights {path} do not exist. {remedy}")
    try:
        with safe_open(path, framework="numpy") as file:
            card = WeightsCard.model_validate_json((file.metadata() or {})[CARD])
    except (SafetensorError, KeyError, ValueError) as error:
        raise VosflowError(f"The weights {path} are damaged or not ours. {remedy}") from error
    if card.format_version > FORMAT_VERSION:
        raise VosflowError(f"The weights {path} come from a newer vosflow. Upgrade it.")
    return card
