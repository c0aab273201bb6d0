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
        multiext(pipeline.table_files, *TABLE_SUFFIXES),
    log:
        pipeline.log("table"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command


rule html_report:
    """One page with every published table, its charts and its worst frames."""
    input:
        pipeline.needs("html_report", scope=COMMON, key="report"),
    output:
        pipeline.marker("html_report", COMMON, "report"),
        pipeline.results / REPORT,
    log:
        pipeline.log("html_report", COMMON, "report"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command


rule mlflow:
    """Log one run for each row of each table."""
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


rule prune:
    """Free the artifacts that no table needs. Weights, scores, tables and MLflow are spared."""
    input:
        pipeline.needs("prune", scope=COMMON, key="prune"),
    output:
        pipeline.marker("prune", COMMON, "prune"),
    log:
        pipeline.log("prune", COMMON, "prune"),
    localrule: True
    resources:
        mem_mb=1000,
        runtime=10,
    shell:
        pipeline.command
