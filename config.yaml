# Every setting of vosflow, with its default. Override any of them for one run:
#
#   snakemake --cores 2 --config dataset=davis2016 data=~/datasets "crf={iterations: 10}"
#
# Distances are in pixels of an 854x480 frame, and scale with the image diagonal.
# A portable model is a Hugging Face id or a local folder.

# ---- The run. A table's rows share these, and cannot override them. ----

# demo (synthetic, generated on first use), davis2016, fbms, or videos: your own. A paper's table
# runs on the paper's data set instead, unless this is demo.
dataset: demo
# The folder that holds DAVIS/ and FBMS/, or your videos. With null, those two are downloaded.
data: null
# val to report (FBMS calls it test), dev to choose settings, or train for all of train.
# With null, the table's own split, and val if it names none.
split: null
results: results
name: null  # Publishes the tables under tables/NAME/.
experiments: experiments  # A folder of your own tables, beside those in workflow/experiments/
rows: null  # Restricts a table to a list of its rows.
baseline: null  # Compares all of a table's rows with this one, and not with those they build on.
seeds: null  # A list. Repeats each row that trains something, and reports the mean and spread.
masks: null  # A list of rows whose masks are written as PNG files, as those of compare always are
device: auto  # auto, cpu or cuda. Precision follows the hardware.
shards: 2  # Jobs per stage. They divide the sequences and the cores between them.
ignore_code_changes: false  # Keeps results across a refactor. The table's footer says so.
environments: null  # Where OpenMMLab's conda environments are built. With null, results/envs.

cluster:  # For `--profile slurm`. A null leaves the choice to Slurm, or to your site's profile.
  account: null
  partition: null
  gpus: true  # Set it to false on a cluster that has none.
  gpu_partition: null  # With null, GPU jobs go to `partition` too.
  gpu_model: null  # As Slurm names it, such as a100
  cpus: 4  # For each job that can use more than one

footage:  # Your own videos, for dataset=videos and `vosflow segment`
  size: 1280  # Frames with a longer side are shrunk to this. Their masks are still full size.

downloads:
  davis2016: https://graphics.ethz.ch/Downloads/Data/Davis/DAVIS-data.zip
  fbms_train: https://lmb.informatik.uni-freiburg.de/resources/datasets/fbms/FBMS_Trainingset.zip
  fbms_test: https://lmb.informatik.uni-freiburg.de/resources/datasets/fbms/FBMS_Testset.zip

# Set aside from train: nothing is trained on them, and settings are chosen on them.
dev_sequences:
  davis2016: [car-turn, dance-jump, horsejump-low, kite-walk, rhino, scooter-gray]
  fbms: [cars2, horses03, marple8]
  demo: [dev-pan]
  videos: []

# The benchmark reads FBMS's grey annotations as foreground above 0.1 of full scale, but for these.
fbms_thresholds: {marple2: 0.4, marple7: 0.05}

by_dataset:  # Replaces the defaults below. Both papers change these on FBMS.
  fbms: {objectness: {trained: false}, adaptation: {init: pascal}}

# ---- The method. A table's row may override anything from here on. ----

method: choo  # choo, wang, chain or track. `vosflow segment` takes track by default.
# portable: DIS flow, DETR, SAM 2 and DINOv2, all in one environment.
# openmmlab: FlowNet 2.0, Mask R-CNN and DeepLabv3+, as in the papers. They need conda.
models: portable
# Overrides `models` for flow, proposals, objectness, appearance or semantic. Flow, proposals and
# appearance also take your own module:Class, and flow a folder of .flo files: docs/extending.md.
roles: {}
# reference (shipped), train, or a folder of trained weights. A mapping chooses for single parts,
# which are appearance, streams, objectness and detector: {streams: train}.
weights: reference
budget: cpu  # One of the budgets below

budgets:
  # views, steps: the augmented crops and the steps that train the appearance network.
  # objectness_steps, detector_steps: for the portable head, and for OpenMMLab's cascade.
  # streams: the phases that train Choo's two streams, each starting from the one before. A step
  #   takes `batch` chunks of `chunk` frames, with a long side of `size`.
  # adapts: what online adaptation changes, a small head or the whole network.
  smoke:
    views: 8
    steps: 10
    objectness_steps: 20
    detector_steps: 2
    streams: [{size: 64, chunk: 2, batch: 1, steps: 10, rate: 1.0e-3}]
    adapts: head
  cpu:
    views: 800
    steps: 2500
    objectness_steps: 1000
    detector_steps: 50
    streams: [{size: 192, chunk: 4, batch: 2, steps: 3000, rate: 1.0e-3}]
    adapts: head
  paper:
    views: 4000
    steps: 20000
    objectness_steps: 1000
    detector_steps: 5000
    streams: [{size: 376, chunk: 20, batch: 1, steps: 20000, rate: 1.0e-4}]
    adapts: network

flow:
  size: 427  # Long side of the flow field

motion:
  size: 214  # Long side of the saliency map
  span: 3  # Frames over which the flow is averaged
  noise: 0.3  # Motion below this many pixels a frame is never salient.

proposals:
  detector: facebook/detr-resnet-50
  detector_size: 640  # Long side of the detector's input
  segmenter: facebook/sam2.1-hiera-tiny
  segmenter_size: 512  # Side of SAM 2's square input
  min_score: 0.4
  max_count: 12  # Detections kept per frame. Each costs a pass through SAM 2's decoder.
  min_motion_iou: 0.55  # How well an undetected object's mask must fit the motion that boxed it

appearance:
  encoder: facebook/dinov2-small  # Frozen. Says what each patch shows.
  stem: timm/resnet18.a1_in1k  # Frozen. Its first stage shows the decoder where the edges are.
  width: 64  # Channels of the decoder

training:
  seed: 0
  batch: 4
  rate: 4.0e-3
  weight_decay: 0.05
  crop: 448  # Side of a training crop
  zoom: [0.5, 2.0]  # Spans the whole frames and the close-ups that adaptation looks at.
  patches: 625  # What the encoder spends on a crop
  validations: 10  # How often a checkpoint is saved and scored on the dev split. The best is kept.

streams:
  motion: true
  appearance: true
  fusion: full  # full: at the network's full resolution. encoder: at the two bottlenecks.
  chunk: 20  # T of Algorithm 1, when segmenting
  patches: 450  # What the encoder spends on a frame
  remove_camera: true  # Subtracts the camera's motion from the flow before it is normalised.
  motion_stream:
    widths: [16, 64, 128]  # From the outermost level to the innermost
    output_width: 16
    kernel: 7
    grus: 5  # 0, 1, 3 or 5. The other levels, from the outside in, are convolutions.
    convolution: 2d  # 2d, or 3d: over three frames as well
    direction: cascaded  # forward, independent (Bi-GRU) or cascaded (Cas-Bi-GRU)
    stateful: true  # States pass on to the next chunk, and to the cascade's backward network.

stream_training:
  seed: 0
  decoder_rate: 0.03  # As a share of the phase's rate, since the decoder starts out trained
  clip_norm: 5
  soft_j: 1  # Weight of one minus a soft J, beside the cross-entropy
  lead_in: 4  # A chunk's starting state comes from up to this many frames before it.
  zoom: [0.8, 1.5]  # The paper's 800x448 crops are [1.07, 1.07].
  degrees: 15
  pasting: 0.6  # The share of chunks that gain an object from another sequence
  pasted_moving: 0.35  # The share of those objects that move. The others are distractors.
  pasted_zoom: [0.5, 1.1]
  feature_dropout: 0.7  # A chunk loses up to this share of the encoder's channels.
  validations: 10

objectness:
  trained: true  # A head trained on DAVIS. With false, the detector's own scores.
  patches: 450  # What the encoder spends on a frame
  width: 32
  unions:  # Touching proposals are also offered as one instance: a rider and a bicycle.
    enabled: true
    gap: 5  # Masks this close count as touching.
    max_parts: 3
    max_count: 30  # Of each number of parts

objectness_training:
  seed: 0
  stride: 3  # Uses every nth frame.
  batch: 16  # Frames
  rate: 1.0e-3
  weight_decay: 1
  thresholds: [0.5, 0.9]  # The label rises from 0 to 1 between these IoUs with the annotation.
  validations: 10

instances:
  # boost: Eq. 7. best: the instance with the best Eq. 6, alone. only: the instance with the best
  # objectness, without the streams. none: the streams alone.
  use: boost
  min_iou: 0  # An instance must exceed this in Eq. 5. If none does, the pixel map stands.
  close_up:  # Portable proposals are coarse, so their segmenter draws the chosen instance again.
    enabled: true
    size: 672  # Side of SAM 2's square input
  kalman:
    enabled: true
    min_iou: 0.3  # Between a candidate's box and the predicted one
    patience: 3  # The track restarts after this many frames without a candidate.
    # SORT's R, Q and P0, for centre, area and aspect ratio, then the velocities of the first three.
    measurement_noise: [1, 1, 10, 10]
    process_noise: [1, 1, 1, 1, 0.01, 0.01, 1.0e-4]
    initial_error: [10, 10, 10, 10, 1.0e+4, 1.0e+4, 1.0e+4]

pseudo_truth:
  # instance: the paper's PGT_M. semantic: its PGT_MD. eroded, dilated: PGT_M made worse.
  # annotation: the true first mask, which makes the method semi-supervised.
  source: semantic
  overlap: 0.6  # T of Eq. 1
  morphology: 15  # Side of the square for eroded and dilated
  # Stands in for semantic segmentation, on a close-up of each object.
  segmenter: facebook/sam2.1-hiera-tiny
  segmenter_size: 1024
  crf:  # As in the crf section, with one certainty
    enabled: true
    iterations: 5
    bilateral_weight: 3
    theta_alpha: 5
    theta_beta: 10
    gaussian_weight: 1
    theta_gamma: 1
    certainty: 0.8
    margin: 40

hard_negatives:
  min_score: 0.8
  history: 3  # k: the earlier frames in which a box must be found again
  search_margin: 20  # Per frame of distance
  min_iou: 0.7  # T2 of Eq. 2
  max_motion: 0.2  # T1 of Eq. 2

adaptation:
  # davis: the network trained on DAVIS. pascal: OpenMMLab's DeepLabv3+ as it is, its 20 classes
  # merged into one. Other models have no such network, and use the first.
  init: davis
  # The switches of the paper's Table 3.
  online: true  # +N. With false, the network learns from the first frame only.
  hard_negatives: true  # +HN
  motion_positives: true  # +MP
  hard_negative_weight: 0.8  # lambda of Eq. 5
  first_frame_weight: 0.95  # alpha of Eq. 6
  # These two are ours. Without them, the mask spreads into the background.
  confirm_positives: true  # Keeps only the positives that the network already takes for foreground.
  reach: 20  # Beyond this from the previous mask and from what moves of the new one lie negatives.
  # These are OnAVOS's, to which the paper defers.
  negative_distance: 220  # d of Eq. 3
  drop_negatives: true  # The frame's prediction also loses the negatives, and keeps the positives.
  erosion: 15  # Side of the square in Eq. 4
  one_shot_steps: 50
  steps: 15  # Per frame
  current_steps: 3  # How many of those use the current frame
  hardest: 0.25  # The share of pixels that the loss keeps
  rates:
    network: {one_shot: 3.0e-6, online: 1.0e-5}  # OnAVOS's
    head: {one_shot: 3.0e-3, online: 3.0e-3}
  views:  # The network sees each frame whole, and again in a close-up on the previous mask.
    whole_patches: 450
    close_up_patches: 900  # At most. 0 turns the close-up off.
    smallest_patch: 8  # Limits the zoom.
    margin: 22  # The close-up is the mask's box, plus this, plus a share of the box's size.
    relative_margin: 0.15
    grid: 16  # Its edges then move out to multiples of this.
  head_width: 128  # Much narrower, and the head cannot learn to part an object from its look-alike.
  augmented: 4  # Augmented copies of the first frame that are encoded for the head
  pixels: 1024  # Sampled from each view for a step of the head
  averaging: 0.95  # The head that predicts keeps this share of itself at each step. 0 turns it off.
  seed: 0

crf:
  enabled: true
  iterations: 5
  bilateral_weight: 5
  theta_alpha: 30  # Reach of the bilateral kernel
  theta_beta: 5  # Its colour range
  gaussian_weight: 3
  theta_gamma: 3  # Reach of the Gaussian kernel
  certainty:  # Probabilities are clipped to this. One number sets both.
    streams_alone: 0.9  # `choo` with `instances: {use: none}`, whose edge is rough
    otherwise: 0.99  # The CRF then barely moves a binary mask, which suits an edge drawn by SAM 2.
  margin: 40  # The CRF runs on the mask's box plus this.

track:
  quality: balanced  # One of the qualities below
  qualities:
    # keyframe_gap, fewest_keyframes: the frames between those on which moving objects are looked
    #   for, and how many of those even a short shot has.
    # witnesses: how many of an object's other keyframes vote on its seed.
    # seed_size: the side of SAM 2's input when it outlines a chosen object.
    # sizes, detail: it follows the object at the smallest of these sides that is at least `detail`
    #   times the side of the object's window. Multiples of 224 are the most efficient.
    # stride: it sees every nth frame, and flow carries the masks to the others.
    # min_agreement: it also sees a frame if the masks carried from either side have a lower IoU.
    # memories: the recent frames that it remembers, beside the seed.
    # int8: on an x86 CPU without bfloat16, its encoders and its memory compute in 8-bit integers.
    fast:
      keyframe_gap: 24
      fewest_keyframes: 4
      witnesses: 2
      seed_size: 672
      sizes: [448]
      detail: 1.8
      stride: 3
      min_agreement: 0.75
      memories: 1
      int8: true
    balanced:
      keyframe_gap: 14
      fewest_keyframes: 5
      witnesses: 4
      seed_size: 896
      sizes: [448, 672]
      detail: 1.8
      stride: 2
      min_agreement: 0.8
      memories: 1
      int8: false
    best:
      keyframe_gap: 8
      fewest_keyframes: 8
      witnesses: 7
      seed_size: 1024
      sizes: [672, 896]
      detail: 1.8
      stride: 1
      min_agreement: 0
      memories: 2
      int8: false
  cuts:
    min_change: 0.2  # The share of a frame's contrast that flow from the one before cannot explain
    min_ratio: 3  # Of that change to those around it
  selection:
    # A proposal moves if more than this share of it is in the motion mask, or if it is more
    # restless than that mask. An object that was out of sight needs this share to be taken up again.
    overlap: 0.35
    part_overlap: 0.7  # The same for a part that joins another: a bag, a bicycle, a racket
    gap: 10  # Masks this close count as touching.
    # A proposal is static unless the camera's motion explains it this many times worse than the flow.
    min_restlessness: 1.1
    part_restlessness: 0.4  # The log of that for a part, as a share of the main one's
    # A part that only motion proposed needs all these: that share, its share in the motion mask, and
    # the share of the other parts that its outline holds.
    completion: 0.8
    doubtful_objectness: 0.4  # For furniture, and for what only motion has proposed
    max_contours: 30  # Such an outline counts for less if it has more specks and holes than this.
    min_motion_iou: 0.4  # Replaces proposals.min_motion_iou, as other keyframes must agree too.
    # A further object needs these shares of a keyframe's best evidence, and of its area so far.
    min_evidence: 0.25
    min_area: 0.2
    doubtful_evidence: 0.1  # A doubtful one also needs this much evidence outright.
    # A companion needs only this share of the evidence. Its velocity must differ from the main
    # object's by less than this share, on this share of the keyframes.
    companion_evidence: 0.03
    companion_pace: 0.5
    companion_presence: 0.4
    # One that goes its own way needs these shares of the evidence, the speed and the keyframes.
    steady_evidence: 0.12
    steady_speed: 0.5
    steady_presence: 0.75
  consensus:
    size: 448  # Side of SAM 2's input for the witnesses. At 224, they do more harm than good.
    keep: 0.3  # A part of the seed stays if more than this share of the witnesses have it.
    add: 0.6  # A part joins it if more than this share do.
    smallest: 0.03  # The vote changes only parts with this share of the seed's area,
    thinnest: 5  # and this width.
    min_agreement: 0.3  # A further object needs this IoU with some witness.
  following:
    min_quality: 0.5  # A frame is remembered if SAM 2 expects at least this IoU of its mask.
    threshold: 0.2  # Of its logits
    steadiness: 0.5  # Weight of keeping the last mask's size, when choosing among its three guesses
    patience: 30  # Frames for which a hidden object is looked for. After that, it needs a new seed.
    overlaps: 3  # Following ends after this many frames inside what has been followed already.
    window:
      margin: 14  # The window is the last mask's box, plus this, plus a share of the box's size.
      relative_margin: 0.06
      smallest: 128  # Limits the zoom.
      max_stretch: 1.6  # Of the long side to the short one, as SAM 2's input is square
      shrink: 0.9  # The box keeps at least this share of its size from one look to the next.

openmmlab:
  # A config is one that ships with its library. A checkpoint is an address or a local .pth file.
  flownet:
    config: flownet2_8x1_sfine_flyingthings3d_subset_384x768
    checkpoint: https://download.openmmlab.com/mmflow/flownet2/flownet2_8x1_sfine_flyingthings3d_subset_384x768.pth
  cascade:  # Choo's proposals
    config: cascade-mask-rcnn_r50_fpn_ms-3x_coco
    checkpoint: https://download.openmmlab.com/mmdetection/v2.0/cascade_rcnn/cascade_mask_rcnn_r50_fpn_mstrain_3x_coco/cascade_mask_rcnn_r50_fpn_mstrain_3x_coco_20210628_164719-5bdc3824.pth
  mask_rcnn:  # Wang's proposals
    config: mask-rcnn_r50_fpn_ms-poly-3x_coco
    checkpoint: https://download.openmmlab.com/mmdetection/v2.0/mask_rcnn/mask_rcnn_r50_fpn_mstrain-poly_3x_coco/mask_rcnn_r50_fpn_mstrain-poly_3x_coco_20210524_201154-21b550bb.pth
  deeplab:  # The semantic masks and the appearance network
    config: deeplabv3plus_r101-d8_4xb4-40k_voc12aug-512x512
    checkpoint: https://download.openmmlab.com/mmsegmentation/v0.5/deeplabv3plus/deeplabv3plus_r101-d8_512x512_40k_voc12aug/deeplabv3plus_r101-d8_512x512_40k_voc12aug_20200613_205333-faf03387.pth
  flow_size: 854  # Long side of FlowNet's input, at most
  detector_size: [1333, 800]  # Long and short side of the detectors' input, at most
  # The COCO detectors use proposals.min_score. All use proposals.max_count.
  single_class_min_score: 0.05
  finetuning:  # Of the cascade, to one class
    seed: 0
    batch: 2
    rate: 2.5e-3  # mmdet's, scaled to this batch
    anchor_thresholds: [0.9, 0.5]  # An anchor is positive above the first, negative below the second.
    validations: 10
  decoder_rate: 1.0e-4  # Replaces training.rate, since this decoder starts out trained.
