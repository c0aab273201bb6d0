# The profile for `snakemake --profile slurm`. Your account and partitions go under `cluster` in
# ../config.yaml.

__use_yte__: true
__definitions__:
  - from snakemake_executor_plugin_slurm.job_status_query import get_min_job_age

executor: slurm
jobs: 64
configfile: experiment.yaml

# Each retry gets more memory, and goes on from the last sequence or checkpoint.
retries: 2
slurm-requeue: true
keep-going: true

# On a shared file system, a node's files may take a while to show on the submit host.
latency-wait: 60
slurm-init-seconds-before-status-checks: 10

# The plugin would wait for ever on sacct's "CANCELLED by ...", and on a cluster that keeps no
# accounts. But squeue serves only where it lists a finished job for longer than a poll can take.
slurm-status-command: ?"squeue" if (get_min_job_age() or 0) >= 300 else "sacct"
