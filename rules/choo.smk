rule streams:
    """Algorithm 1, the appearance stream and their fusion: the pixel map."""
    input:
        pipeline.needs("streams"),
    output:
        pipeline.marker("streams"),
    log:
        pipeline.log("streams"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(mem_mb=3000, runtime=120),
    shell:
        pipeline.command


rule objectness:
    """Candidates, which are proposals and their unions, each with its objectness."""
    input:
        pipeline.needs("objectness"),
    output:
        pipeline.marker("objectness"),
    log:
        pipeline.log("objectness"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=2000, runtime=60, needed=pipeline.of_artifact("objectness", has_models)
        ),
    shell:
        pipeline.command


rule instances:
    """Eq. 5 to 7: choose one candidate inside the Kalman gate, and boost it."""
    input:
        pipeline.needs("instances"),
    output:
        pipeline.marker("instances"),
    log:
        pipeline.log("instances"),
    threads: pipeline.shard_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=2000, runtime=120, needed=pipeline.of_artifact("instances", has_models)
        ),
    shell:
        pipeline.command
