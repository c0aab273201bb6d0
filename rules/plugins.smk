rule own_flow:
    """Optical flow by a user's class."""
    input:
        pipeline.needs("own_flow"),
    output:
        pipeline.marker("own_flow"),
    log:
        pipeline.log("own_flow"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=6000, runtime=180),
    shell:
        pipeline.command


rule own_proposals:
    """Proposals by a user's class."""
    input:
        pipeline.needs("own_proposals"),
    output:
        pipeline.marker("own_proposals"),
    log:
        pipeline.log("own_proposals"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=6000, runtime=180),
    shell:
        pipeline.command


rule given_flow:
    """Optical flow from a folder of .flo files."""
    input:
        pipeline.needs("given_flow"),
    output:
        pipeline.marker("given_flow"),
    log:
        pipeline.log("given_flow"),
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command


rule given_masks:
    """Another method's masks, to be scored as a row."""
    input:
        pipeline.needs("given_masks"),
    output:
        pipeline.marker("given_masks"),
    log:
        pipeline.log("given_masks"),
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command
