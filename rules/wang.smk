rule pseudo_truth:
    """Eq. 1: the mask that stands in for the first annotation."""
    input:
        pipeline.needs("pseudo_truth"),
    output:
        pipeline.marker("pseudo_truth"),
    log:
        pipeline.log("pseudo_truth"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=2500, runtime=30, needed=pipeline.of_artifact("pseudo_truth", has_models)
        ),
    shell:
        pipeline.command


rule hard_negatives:
    """Eq. 2: static objects that block matching finds in each of the last frames."""
    input:
        pipeline.needs("hard_negatives"),
    output:
        pipeline.marker("hard_negatives"),
    log:
        pipeline.log("hard_negatives"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command


rule adaptation:
    """Eq. 3 to 6: finetune on the pseudo ground truth, then on each frame in turn."""
    input:
        pipeline.needs("adaptation"),
    output:
        pipeline.marker("adaptation"),
    log:
        pipeline.log("adaptation"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=pipeline.of_artifact("adaptation", adaptation_memory), runtime=480
        ),
    shell:
        pipeline.command
