"""The `vosflow` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import atexit
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from vosflow.choices import Method, Quality
from vosflow.data.datasets import BUILT_IN, SPLITS, caveats, load_sequences
from vosflow.errors import VosflowError

SNAKEFILE = Path(__file__).parent / "workflow" / "Snakefile"
SLURM_PROFILE = Path(__file__).parent / "slurm"
DEMO_DATA = Path("results/demo/data")


def script() -> NoReturn:
    """End without the seconds that the interpreter would spend taking torch apart."""
    ending: list[int] = []

    # Registered first, it runs after the libraries' own handlers.
    @atexit.register
    def leave() -> None:
        if ending:
            sys.stdout.flush()
            os._exit(*ending)

    ending.append(main())
    sys.exit(*ending)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else list(argv)
    # Handed over before parsing, because argparse would claim --help and any leading option.
    if arguments[:1] == ["run"]:
        _run(arguments[1:])
    options = _parser().parse_args(arguments)
    try:
        options.command(options)
    except (VosflowError, OSError) as error:
        print(f"vosflow: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vosflow", description="Find the moving object in a video with no annotation."
    )
    commands = parser.add_subparsers(required=True, title="commands", metavar="COMMAND")
    _add_segment(commands)
    commands.add_parser("run", help="run the workflow; all arguments go to Snakemake")
    _add_evaluate(commands)
    return parser


def _path(text: str) -> Path:
    """A shell leaves the ~ of `--data=~/davis` as it is."""
    return Path(text).expanduser()


def _add_segment(commands: Any) -> None:
    summary = "write masks of whatever moves in a video, with an overlay and a summary"
    segment = commands.add_parser("segment", help=summary, description=summary)
    segment.set_defaults(command=_segment)
    segment.add_argument(
        "input", metavar="INPUT", type=_path, help="a video, or a folder of frames"
    )
    segment.add_argument(
        "-o", "--out", required=True, type=_path, help="for masks/, overlay.mp4 and summary.json"
    )
    segment.add_argument("--method", choices=get_args(Method), help="default: track")
    segment.add_argument(
        "--quality", choices=get_args(Quality), help="of the method track (default: balanced)"
    )
    segment.add_argument(
        "--settings", metavar="FILE", type=_path, help="YAML that overrides config.yaml"
    )


def _add_evaluate(commands: Any) -> None:
    summary = "score a folder of masks with DAVIS's J, F and T, or FBMS's F-score"
    evaluate = commands.add_parser("evaluate", help=summary, description=summary)
    evaluate.set_defaults(command=_evaluate)
    evaluate.add_argument(
        "masks", metavar="MASKS", type=_path, help="the folder that holds <sequence>/<frame>.png"
    )
    evaluate.add_argument("--dataset", required=True, choices=BUILT_IN)
    evaluate.add_argument(
        "--data",
        metavar="DIR",
        type=_path,
        help=f"the folder that holds DAVIS/ or FBMS/ (default for demo: {DEMO_DATA})",
    )
    evaluate.add_argument("--split", default="val", choices=SPLITS, help="default: %(default)s")
    evaluate.add_argument(
        "--metrics",
        default="J,F,T",
        type=lambda text: text.upper().replace(",", " ").split(),
        help="default: %(default)s",
    )
    evaluate.add_argument(
        "--json", action="store_true", help="print fractions as JSON, not a table of percentages"
    )


def _run(arguments: list[str]) -> NoReturn:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE.resolve())]
    os.execv(sys.executable, snakemake + _with_packaged_profile(arguments))


def _with_packaged_profile(arguments: list[str]) -> list[str]:
    """`--profile slurm` means ours, unless Snakemake finds one of the user's or of the site's."""
    resolved = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument == "--profile=slurm" or (before, argument) == ("--profile", "slurm"):
            from snakemake.cli import get_profile_dir

            if not get_profile_dir("slurm"):
                argument = argument.replace("slurm", str(SLURM_PROFILE.resolve()))
        resolved.append(argument)
    return resolved


def _segment(options: argparse.Namespace) -> None:
    from vosflow.segmenting import choose_settings, segment_to_folder
    from vosflow.settings.validation import read_yaml

    overrides = read_yaml(options.settings) if options.settings else {}
    settings = choose_settings(options.method, options.quality, overrides)
    summary = segment_to_folder(options.input, options.out, settings)
    print(f"{summary['message']} See {options.out}.")


def _evaluate(options: argparse.Namespace) -> None:
    from vosflow.evaluate import format_table, score_folder
    from vosflow.metrics.summary import average, summarise_sequence
    from vosflow.settings.loading import load_settings

    dataset, split = options.dataset, options.split
    if options.data is None and dataset != "demo":
        raise VosflowError(f"--dataset {dataset} needs --data DIR, the folder that holds it.")
    if options.data is None and not DEMO_DATA.is_dir():
        raise VosflowError(f"There is no {DEMO_DATA}. Make it with `vosflow run`, or add --data.")
    data = options.data or DEMO_DATA
    settings = load_settings()
    dev_names = settings.dev_sequences[dataset]
    sequences = load_sequences(dataset, data, split, dev_names, settings.fbms_thresholds)

    per_frame = score_folder(options.masks, sequences, options.metrics)
    scores = {name: summarise_sequence(values) for name, values in per_frame.items()}
    overall = average(list(scores.values()))
    notes = caveats(dataset, data, split, sequences)
    if options.json:
        print(json.dumps({**overall, "sequences": scores, "notes": notes}, indent=2))
    else:
        print(format_table(scores, overall))
    for note in notes:
        print(note, file=sys.stderr)
