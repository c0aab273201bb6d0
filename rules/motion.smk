rule flow:
    """Optical flow from each frame to the next."""
    input:
        pipeline.needs("flow"),
    output:
        pipeline.marker("flow"),
    log:
        pipeline.log("flow"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command


rule motion:
    """The motion mask M: saliency of the flow, less the camera's motion."""
    input:
        pipeline.needs("motion"),
    output:
        pipeline.marker("motion"),
    log:
        pipeline.log("motion"),
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command
