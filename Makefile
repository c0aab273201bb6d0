PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
READY := .venv/ready

.PHONY: run mlflow test test-cluster test-openmmlab benchmark lint setup constraints

# The table comes from its file, as a run with nothing to do prints none.
run: $(READY)
	$(BIN)/snakemake --cores all --quiet rules > /dev/null
	@echo; cat results/demo/tables/compare.md

mlflow: $(READY)
	@test -f results/mlflow.db || { echo 'Nothing is logged yet. Try `make run` first.'; exit 1; }
	MLFLOW_DISABLE_TELEMETRY=true MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false \
	  $(BIN)/mlflow ui --host 127.0.0.1 --workers 1 --backend-store-uri sqlite:///results/mlflow.db

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The test cluster has
# no network, so the models are fetched first.
test-cluster: $(READY)
	$(BIN)/snakemake --cores 1 --until model --quiet all
	HF_HUB_OFFLINE=1 tests/cluster/with-slurm $(BIN)/pytest tests/cluster

# Needs micromamba, mamba or conda. It builds 6 GB of environments in results/envs.
test-openmmlab: $(READY)
	$(BIN)/pytest tests/openmmlab

# Run it on an idle machine. vos-benchmark's own dependencies would bring a second OpenCV.
# pydensecrf2 needs a C++ compiler, and a newer Cython than the one that it asks for.
benchmark: $(READY)
	@test -n "$(DATA)" || { echo 'Add DATA=DIR, the folder that holds DAVIS/ and FBMS/.'; exit 1; }
	$(BIN)/pip install --quiet --no-deps vos-benchmark==0.1.0 cython
	$(BIN)/pip install --quiet --no-build-isolation pydensecrf2==1.1
	$(BIN)/python benchmarks/motion_stream.py
	for name in scoring crf adaptation interfaces track_speed; do \
	  $(BIN)/python benchmarks/$$name.py "$(DATA)" || exit; done
	$(BIN)/python benchmarks/overhead.py "$(DATA)" $(if $(KEEP),--keep "$(KEEP)")

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check workflow rules

setup: $(READY)

# A venv that another Python made would keep that Python.
$(BIN)/activate: .python-version
	$(PYTHON) -m venv --clear .venv

$(READY): $(BIN)/activate pyproject.toml constraints.txt
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

constraints: $(READY)
	{ echo '# The versions that we test. `make constraints` rewrites this file from .venv.'; \
	  $(BIN)/pip freeze --exclude-editable; } > constraints.txt
