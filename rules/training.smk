rule train_appearance:
    """Train the appearance network as a generic foreground segmenter."""
    input:
        pipeline.needs("train_appearance"),
    output:
        pipeline.marker("train_appearance"),
    log:
        pipeline.log("train_appearance"),
    threads: pipeline.training_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=pipeline.of_artifact("train_appearance", appearance_memory), runtime=240
        ),
    shell:
        pipeline.command


rule train_streams:
    """Train Choo's two streams jointly, for one of the budget's phases."""
    input:
        pipeline.needs("train_streams"),
    output:
        pipeline.marker("train_streams"),
    log:
        pipeline.log("train_streams"),
    threads: pipeline.training_threads
    resources:
        **pipeline.resources.gpu(
            mem_mb=pipeline.of_artifact("train_streams", streams_memory), runtime=720
        ),
    shell:
        pipeline.command


rule train_objectness:
    """Train the head that scores candidates as the single foreground class."""
    input:
        pipeline.needs("train_objectness"),
    output:
        pipeline.marker("train_objectness"),
    log:
        pipeline.log("train_objectness"),
    threads: pipeline.training_threads
    resources:
        **pipeline.resources.gpu(mem_mb=2500, runtime=60),
    shell:
        pipeline.command
