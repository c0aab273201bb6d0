"""The weights that we train, and the card inside each file that says what made them."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open

from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION
from vosflow.models.hub import fetch, local_folder
from vosflow.settings import AppearanceSettings

REFERENCE = Path(__file__).resolve().parent
APPEARANCE = "appearance.safetensors"
CARD = "vosflow"
"""The key of the card in a safetensors file's metadata."""


class WeightsCard(BaseModel):
    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    checksums: dict[str, str]
    """Of the frozen models under which the weights were trained, by their key in `appearance`."""
    dataset: str
    train_sequences: list[str]
    dev_sequences: list[str]
    licence: str
    step: int
    dev_j: float
    commit: str
    hardware: str
    fingerprint: dict[str, str]

    def misfit(self, settings: AppearanceSettings) -> str | None:
        """Name the setting that these weights cannot serve. Input sizes are free to differ."""
        trained = self.settings["appearance"]
        for key in ("width", *self.checksums):
            wanted = getattr(settings, key)
            if key in self.checksums and local_folder(wanted):
                # A folder is known by its contents: its name says nothing of what is in it.
                if fetch(wanted).revision != self.checksums[key]:
                    return f"appearance.{key}, {wanted}, is not the model they were trained with"
            elif wanted != trained[key]:
                return f"appearance.{key} is {wanted}, but they were trained with {trained[key]}"
        return None


def read_card(path: Path) -> WeightsCard:
    remedy = "Set weights to reference, train, or a folder of weights that vosflow trained."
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
