rule dataset:
    """Generate the demo set, download DAVIS or FBMS, or decode a user's videos."""
    input:
        pipeline.needs("dataset"),
    output:
        pipeline.marker("dataset"),
    log:
        pipeline.log("dataset"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=120,
    shell:
        pipeline.command


rule model:
    """Download a pretrained model, and record its revision."""
    input:
        pipeline.needs("model"),
    output:
        pipeline.marker("model"),
    log:
        pipeline.log("model"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=30,
    shell:
        pipeline.command
