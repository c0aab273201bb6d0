rule proposals:
    """Instance masks with their boxes, scores and classes."""
    input:
        pipeline.needs("proposals"),
    output:
        pipeline.marker("proposals"),
    log:
        pipeline.log("proposals"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=2500, runtime=120),
    shell:
        pipeline.command
