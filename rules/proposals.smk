rule proposals:
    """Instance masks with their boxes, scores and classes."""
    input:
        pipeline.needs("proposals"),
    output:
        pipeline.marker("proposals"),
    log:
        pipeline.log("proposals"),
    threads: shard_threads()
    resources:
        mem_mb=2500,
        runtime=120,
    shell:
        pipeline.command
