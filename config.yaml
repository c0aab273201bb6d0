# Every setting of vosflow, with its default. Override any of them for one run:
#
#   snakemake --cores 2 --config dataset=davis2016 data=~/datasets "crf={iterations: 10}"
#
# Distances are in pixels of an 854x480 frame, and scale with the image diagonal.
# A model is a Hugging Face id or a local folder.

# ---- The run. A table's rows share these, and cannot override them. ----

dataset: demo  # demo (synthetic, generated on first use) or davis2016
data: null  # The folder that holds DAVIS/. With null, it is downloaded into the results folder.
split: val  # val to report, dev to choose settings, train for all of train
results: results
name: null  # Publishes the tables under tables/NAME/.
rows: null  # Restricts a table to a list of its rows.
device: auto  # auto, cpu or cuda. Precision follows the hardware.
shards: 2  # Jobs per stage. They divide the sequences and the cores between them.
ignore_code_changes: false  # Keeps results across a refactor. The table's footer says so.

downloads:
  davis2016: https://graphics.ethz.ch/Downloads/Data/Davis/DAVIS-data.zip

# Set aside from train: nothing is trained on them, and settings are chosen on them.
dev_sequences:
  davis2016: [car-turn, dance-jump, horsejump-low, kite-walk, rhino, scooter-gray]
  demo: [dev-pan]

# ---- The method. A table's row may override anything from here on. ----

models: portable  # DIS flow, DETR, SAM 2 and a frozen encoder: one environment, CPU or GPU
weights: reference  # reference (shipped), train, or a folder that holds appearance.safetensors
budget: cpu  # One of the budgets below

budgets:
  # views: augmented crops encoded for training. steps: training steps.
  # adapts: what online adaptation changes, a small head or the whole network.
  smoke: {views: 8, steps: 10, adapts: head}
  cpu: {views: 800, steps: 2500, adapts: head}
  paper: {views: 4000, steps: 20000, adapts: network}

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

pseudo_truth:
  # instance: the paper's PGT_M. semantic: its PGT_MD. eroded, dilated: PGT_M made worse.
  # annotation: the true first mask, which makes the method semi-supervised.
  source: semantic
  overlap: 0.6  # T of Eq. 1
  morphology: 15  # Side of the square for eroded and dilated
  # Stands in for semantic segmentation, on a close-up of each object.
  segmenter: facebook/sam2.1-hiera-tiny
  segmenter_size: 1024
  crf:  # As in the crf section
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
  # The switches of the paper's Table 3.
  online: true  # +N. With false, the network learns from the first frame only.
  hard_negatives: true  # +HN
  motion_positives: true  # +MP
  hard_negative_weight: 0.8  # lambda of Eq. 5
  first_frame_weight: 0.95  # alpha of Eq. 6
  # These are OnAVOS's, to which the paper defers.
  negative_distance: 220  # d of Eq. 3
  drop_negatives: true  # Negatives of both kinds are also cleared from the frame's prediction.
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
    margin: 30  # The close-up is the mask's box, plus this, plus a share of the box's size.
    relative_margin: 0.15
  head_width: 128  # Much narrower, and the head cannot learn to part an object from its look-alike.
  augmented: 4  # Augmented copies of the first frame that are encoded for the head
  pixels: 1024  # Sampled from each view for a step of the head
  seed: 0

crf:
  enabled: true
  iterations: 5
  bilateral_weight: 5
  theta_alpha: 30  # Reach of the bilateral kernel
  theta_beta: 5  # Its colour range
  gaussian_weight: 3
  theta_gamma: 3  # Reach of the Gaussian kernel
  certainty: 0.99  # The network's probabilities are clipped to this, so the CRF can overrule any.
  margin: 40  # The CRF runs on the mask's box plus this.
