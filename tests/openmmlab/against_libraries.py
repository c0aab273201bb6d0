"""Our adapters beside each library's own inference from image files. Runs in its environment.

Usage: against_libraries.py CHECK CONFIG CHECKPOINT FRAME NEXT_FRAME OUTPUT
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch

from vosflow.data.images import read_frame
from vosflow.models.classes import COCO_IDS, PASCAL_AS_COCO
from vosflow.models.openmmlab.loading import config_file

check, config, checkpoint, first, second, output = sys.argv[1:]
frames, cpu = [read_frame(Path(first)), read_frame(Path(second))], torch.device("cpu")


def flow():
    import mmflow
    from mmflow.apis import inference_model

    from vosflow.models.flow import sequence_flow
    from vosflow.models.openmmlab.flownet import FlowNet

    ours = FlowNet(config, Path(checkpoint), 854, cpu)
    loaded = mmflow.apis.init_model(config_file(mmflow, config), checkpoint, "cpu")
    torch.testing.assert_close(ours.model.state_dict(), loaded.state_dict())
    width = frames[0].shape[1]
    return {
        "library": inference_model(ours.model, first, second),
        "ours": next(sequence_flow(frames, ours, width, batch=2)),
        "halved": next(sequence_flow(frames, ours, width // 2)),
        "swapped_colours": next(sequence_flow([f[..., ::-1] for f in frames], ours, width)),
    }


def detections():
    import mmdet
    from mmdet.apis import inference_detector, init_detector
    from mmdet.datasets import CocoDataset

    from vosflow.models.openmmlab.mask_rcnn import MaskRcnn
    from vosflow.settings.openmmlab import DetectorSettings

    settings = DetectorSettings(
        config=config,
        checkpoint=checkpoint,
        size=(1333, 800),  # As in the library's own test pipeline
        min_score=0,
        max_count=5,
        single_class=False,
    )
    (ours,) = MaskRcnn(settings, Path(checkpoint), cpu)(frames[:1])
    limits = {"model.test_cfg.rcnn.score_thr": 0, "model.test_cfg.rcnn.max_per_img": 5}
    model = init_detector(config_file(mmdet, config), checkpoint, "coco", "cpu", limits)
    theirs = inference_detector(model, first).pred_instances.numpy()
    names = CocoDataset.METAINFO["classes"]
    return {
        **vars(ours),
        "library_boxes": theirs.bboxes,
        "library_scores": theirs.scores,
        "library_masks": theirs.masks,
        "library_names": [names[label] for label in theirs.labels],
        "all_names": json.dumps(dict(zip(COCO_IDS, names, strict=True))),
    }


def classes():
    import mmseg
    from mmengine.model import revert_sync_batchnorm
    from mmseg.apis import inference_model, init_model
    from mmseg.utils import get_classes

    from vosflow.models.openmmlab.deeplab import DeepLab

    ours = DeepLab(config, Path(checkpoint), cpu)
    ours.export(Path(output).with_suffix(".safetensors"))
    model = revert_sync_batchnorm(init_model(config_file(mmseg, config), checkpoint, "cpu"))
    labels = inference_model(model, first).pred_sem_seg.data[0].numpy()
    # The network alone, behind mmseg's own normalisation, on a frame that needs no resizing.
    bgr = torch.tensor(frames[0][:112, :224, ::-1].copy()).permute(2, 0, 1)
    with torch.no_grad():
        batch = model.data_preprocessor({"inputs": [bgr]})["inputs"]
        logits = model.decode_head(model.extract_feat(batch))
    return {
        "ours": ours(frames[0]),
        "library": np.array(PASCAL_AS_COCO)[labels],
        "logits": logits.numpy(),
        "all_names": json.dumps(dict(zip(PASCAL_AS_COCO, get_classes("voc"), strict=True))),
    }


np.savez(output, **globals()[check]())
