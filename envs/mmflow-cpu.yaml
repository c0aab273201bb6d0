# FlowNet 2.0. mmflow needs mmcv 1, and so cannot share an environment with mmdet.
channels: [conda-forge]
dependencies:
  - python=3.10
  - numpy=1.26
  - setuptools<70
  - pytorch=1.13.1=cpu*
  - torchvision=0.14.1
  - mmcv-full=1.7.1=cpu*
  - yapf<0.40.2
  - matplotlib-base
  - scipy
  - six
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
      - mmflow==0.5.2
