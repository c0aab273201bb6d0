"""Save a randomly initialised network as its library would. Runs in that library's environment.

Usage: make_checkpoints.py LIBRARY CONFIG FILE
"""

import importlib
import sys

import torch

from vosflow.models.openmmlab.loading import config_file

library, name, file = sys.argv[1:]
config = config_file(importlib.import_module(library), name)
torch.manual_seed(0)
if library == "mmflow":
    from mmcv.runner import save_checkpoint
    from mmflow.apis import init_model

    save_checkpoint(init_model(config, device="cpu"), file)
else:
    from mmengine import Config, init_default_scope
    from mmengine.runner.checkpoint import get_state_dict, save_checkpoint

    init_default_scope(library)
    model = importlib.import_module(f"{library}.registry").MODELS.build(
        Config.fromfile(config).model
    )
    # Under torch's default, activations fade with depth until the output ignores the image.
    for layer_name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Conv2d) and "rpn" not in layer_name:
            gain = 0.2 if layer_name.endswith("conv3") else 1
            torch.nn.init.kaiming_normal_(layer.weight).data.mul_(gain)
    save_checkpoint({"meta": {}, "state_dict": get_state_dict(model)}, file)
