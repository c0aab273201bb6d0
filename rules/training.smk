rule training:
    """Train the appearance network as a generic foreground segmenter."""
    input:
        pipeline.needs("training"),
    output:
        pipeline.marker("training"),
    log:
        pipeline.log("training"),
    threads: workflow.cores
    resources:
        mem_mb=5000,
        runtime=240,
    shell:
        pipeline.command
