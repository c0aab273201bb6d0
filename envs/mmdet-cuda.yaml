# Mask R-CNN and DeepLabv3+. With mmcv 2.2 this solves, and then neither library imports.
channels: [conda-forge]
dependencies:
  - python=3.10
  - numpy=1.26
  - setuptools<70
  - pytorch=2.1.2=cuda*
  - torchvision=0.16.1
  - mmcv=2.1.0=cuda*
  - mmengine=0.10.7
  - mmdet=3.3.0
  - ftfy
  - prettytable
  - regex
  # vosflow's own jobs run in this environment, and need these.
  - filelock
  - natsort
  - pillow
  - pydantic>=2.9
  - pyyaml
  - safetensors
  - tqdm
  - pip
  - pip:
      - kornia-rs>=0.2
      - mmsegmentation==1.2.2
