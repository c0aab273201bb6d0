rule environment:
    """Build one of the conda environments in envs/."""
    input:
        pipeline.needs("environment"),
    output:
        pipeline.marker("environment"),
    log:
        pipeline.log("environment"),
    localrule: True
    resources:
        mem_mb=2000,
        runtime=60,
    shell:
        pipeline.command


rule mmflow:
    """Optical flow by FlowNet 2.0."""
    input:
        pipeline.needs("mmflow"),
    output:
        pipeline.marker("mmflow"),
    log:
        pipeline.log("mmflow"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=6000, runtime=120),
    shell:
        pipeline.command_in("mmflow")


rule mmdet:
    """Proposals by Mask R-CNN or its cascade, for COCO's classes or for one."""
    input:
        pipeline.needs("mmdet"),
    output:
        pipeline.marker("mmdet"),
    log:
        pipeline.log("mmdet"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=6000, runtime=180),
    shell:
        pipeline.command_in("mmdet")


rule train_detector:
    """Finetune the cascade to the single foreground class."""
    input:
        pipeline.needs("train_detector"),
    output:
        pipeline.marker("train_detector"),
    log:
        pipeline.log("train_detector"),
    threads: pipeline.training_threads
    resources:
        **pipeline.resources.gpu(mem_mb=12000, runtime=240),
    shell:
        pipeline.command_in("mmdet")


rule mmseg:
    """DeepLabv3+'s classes in the frame that adaptation starts from."""
    input:
        pipeline.needs("mmseg"),
    output:
        pipeline.marker("mmseg"),
    log:
        pipeline.log("mmseg"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=6000, runtime=30),
    shell:
        pipeline.command_in("mmdet")


rule mmseg_export:
    """Hand DeepLabv3+ to the main environment, which trains it."""
    input:
        pipeline.needs("mmseg_export"),
    output:
        pipeline.marker("mmseg_export"),
    log:
        pipeline.log("mmseg_export"),
    resources:
        **pipeline.resources.cpu(mem_mb=4000, runtime=15),
    shell:
        pipeline.command_in("mmdet")
