rule crf:
    """Snap the probabilities to the frame's edges."""
    input:
        pipeline.needs("crf"),
    output:
        pipeline.marker("crf"),
    log:
        pipeline.log("crf"),
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=60),
    shell:
        pipeline.command


rule masks:
    """Write a row's final masks as PNG files."""
    input:
        pipeline.needs("masks"),
    output:
        pipeline.marker("masks"),
    log:
        pipeline.log("masks"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command
