"""Reading config.yaml, and laying overrides over it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vosflow.data.datasets import Dataset
from vosflow.settings.method import MethodSettings
from vosflow.settings.run import RunSettings
from vosflow.settings.validation import merge, read_yaml, validate

DEFAULTS = Path(__file__).parents[1] / "config.yaml"


class Settings(MethodSettings, RunSettings):
    by_dataset: dict[Dataset, dict[str, Any]]

    def overridden(self, overrides: Mapping[str, Any], origin: str) -> MethodSettings:
        shared = self.model_dump(include=set(MethodSettings.model_fields))
        return validate(MethodSettings, merge(shared, overrides), origin)


def load_settings(
    overrides: Mapping[str, Any] | None = None,
    file: Path = DEFAULTS,
    dataset: Dataset | None = None,
) -> Settings:
    """Lay nested overrides over config.yaml, and over its section for a data set."""
    defaults, overrides = read_yaml(file), overrides or {}
    settings = validate(Settings, merge(defaults, overrides), "the settings")
    particular = settings.by_dataset.get(dataset or settings.dataset, {})
    settings.overridden(particular, "by_dataset")
    return validate(Settings, merge(merge(defaults, particular), overrides), "the settings")
