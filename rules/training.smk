def appearance_memory(wildcards):
    """The encoded views stay in memory, at a little over 2 MB each."""
    return 3000 + 3 * pipeline.training_settings("train_appearance", wildcards.key)["views"]


def streams_memory(wildcards):
    """DAVIS train stays in memory, encoded, beside the activations of one step."""
    phase = pipeline.training_settings("train_streams", wildcards.key)["phases"][-1]
    return 8000 + round(200 * phase["batch"] * phase["chunk"] * (phase["size"] / 376) ** 2)


rule train_appearance:
    """Train the appearance network as a generic foreground segmenter."""
    input:
        pipeline.needs("train_appearance"),
    output:
        pipeline.marker("train_appearance"),
    log:
        pipeline.log("train_appearance"),
    threads: workflow.cores
    resources:
        mem_mb=appearance_memory,
        runtime=240,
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
    threads: workflow.cores
    resources:
        mem_mb=streams_memory,
        runtime=720,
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
    threads: workflow.cores
    resources:
        mem_mb=2500,
        runtime=60,
    shell:
        pipeline.command
