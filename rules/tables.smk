rule scores:
    """J, F and T on each frame."""
    input:
        pipeline.needs("scores"),
    output:
        pipeline.marker("scores"),
    log:
        pipeline.log("scores"),
    resources:
        **pipeline.resources.cpu(mem_mb=1000, runtime=30),
    shell:
        pipeline.command


rule table:
    """Build a table under its digest, publish it to its plain name, and print it."""
    input:
        pipeline.needs("table"),
    output:
        pipeline.marker("table"),
        multiext(str(pipeline.space.tables / "{key}"), *TABLE_SUFFIXES),
    log:
        pipeline.log("table"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command


rule mlflow:
    """Log one run for each of a table's rows."""
    input:
        pipeline.needs("mlflow"),
    output:
        pipeline.marker("mlflow"),
    log:
        pipeline.log("mlflow"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command
