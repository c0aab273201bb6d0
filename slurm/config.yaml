# The profile for `snakemake --profile slurm`. Your account and partitions go under `cluster` in
# ../config.yaml.

__use_yte__: true
__definitions__:
  - from subprocess import getstatusoutput

executor: slurm
jobs: 64
configfile: experiment.yaml

# Each retry gets more memory and time, and goes on from the last sequence or checkpoint.
retries: 2
slurm-requeue: true
keep-going: true

# On a shared file system, a node's files may take a while to show on the submit host.
latency-wait: 60
slurm-init-seconds-before-status-checks: 10

# On a cluster that keeps no accounts, sacct never answers and Snakemake would wait for ever.
slurm-status-command: ?"squeue" if getstatusoutput("sacct --noheader --jobs 1")[0] else "sacct"
