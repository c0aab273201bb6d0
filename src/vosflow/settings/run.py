"""What a run works on, and where."""

from typing import Annotated, Literal

from pydantic import Field
from pydantic import PositiveInt as Size

from vosflow.data.datasets import Dataset
from vosflow.settings.validation import Section
from vosflow.settings.values import (
    Download,
    Folder,
    InputSize,
    Name,
    Names,
    ResultsFolder,
    Seeds,
    Share,
    Split,
)


class ClusterSettings(Section):
    account: str | None
    partition: str | None
    gpus: bool
    gpu_partition: str | None
    gpu_model: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.]+$")] | None
    """Snakemake's Slurm plugin refuses other characters, but only once it submits."""
    cpus: Size


class FootageSettings(Section):
    size: InputSize


class RunSettings(Section):
    """What all the rows of a table share."""

    dataset: Dataset
    data: Folder | None
    split: Split | None
    results: ResultsFolder
    name: Name | None
    rows: Names | None
    baseline: Name | None
    seeds: Seeds | None
    masks: Names | None
    experiments: Folder
    device: Literal["auto", "cpu", "cuda"]
    shards: Size
    ignore_code_changes: bool
    environments: Folder | None
    cluster: ClusterSettings
    footage: FootageSettings
    downloads: dict[Download, str]
    dev_sequences: dict[Dataset, tuple[str, ...]]
    fbms_thresholds: dict[str, Share]
