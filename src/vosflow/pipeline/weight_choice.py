"""Whether a row runs with stored weights, or trains its own."""

from pathlib import Path
from typing import Any

from vosflow.errors import VosflowError
from vosflow.files import file_digest
from vosflow.pipeline.artifacts import StoredWeights
from vosflow.settings.values import Part
from vosflow.weights import REFERENCE, file_name, read_card


def stored_weights(part: Part, choice: str, settings: dict[str, Any]) -> StoredWeights | None:
    """The weights that were asked for, to serve a stage with these settings.

    None means train, which also happens when no reference weights fit.
    """
    if choice == "train":
        return None
    folder = REFERENCE if choice == "reference" else Path(choice).expanduser()
    path = folder.resolve() / file_name(part)
    if choice == "reference" and (not path.exists() or read_card(path).misfit(part, settings)):
        return None
    if misfit := read_card(path).misfit(part, settings):
        raise VosflowError(
            f"The weights {path} do not fit: {misfit}. Change it back, or set weights=train."
        )
    return StoredWeights(path=path, digest=file_digest(path))
