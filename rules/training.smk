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
        # The encoded views stay in memory, at a little over 2 MB each.
        mem_mb=lambda wildcards: 3000 + 3 * pipeline.training_views(wildcards.key),
        runtime=240,
    shell:
        pipeline.command
