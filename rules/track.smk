rule track:
    """Select what moves on keyframes, and follow it with SAM 2."""
    input:
        pipeline.needs("track"),
    output:
        pipeline.marker("track"),
    log:
        pipeline.log("track"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=3000, runtime=120),
    shell:
        pipeline.command
