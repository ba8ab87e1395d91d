PYTHON ?= python3
BIN := .venv/bin

# Without cached bytecode, each process that a test starts would compile torch's sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs playthroughs
.PHONY: audit reward-study cluster-check training trainers speed year tasks market catalog text small-model fuzz soak
.PHONY: multiagent weights integrations grpo numba-check install-check docs-check

demo: .venv/core
	$(BIN)/python -m acworld_env run ecom-365

test: lint .venv/newest
	$(BIN)/acworld compile
	$(BIN)/pytest -q -n 2
	PYTHONPATH=.venv/newest $(BIN)/pytest -q tests/api/test_conformance.py

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

docs: .venv/dev
	$(BIN)/python docs/generate.py

playthroughs: .venv/dev
	$(BIN)/python -m tests.tasks.test_playthroughs

# The long runs behind the manual's figures.

speed: .venv/dev
	$(BIN)/acworld bench
	$(BIN)/python -m benchmarks.speed

year: .venv/dev
	$(BIN)/python -m benchmarks.year_skills
	$(BIN)/python -m benchmarks.year_skills --id ecom-365-paper fake-discounts derived-floor
	$(BIN)/python -m benchmarks.year_baskets
	$(BIN)/python -m benchmarks.year_arena
	$(BIN)/python -m benchmarks.year_population
	$(BIN)/python -m benchmarks.year_opponents
	$(BIN)/python -m benchmarks.year_economy
	$(BIN)/python -m benchmarks.year_economy --speed

tasks: .venv/dev
	$(BIN)/python -m benchmarks.tasks
	$(BIN)/python -m benchmarks.shortcuts
	$(BIN)/python -m benchmarks.faults

audit: .venv/dev
	$(BIN)/python -m benchmarks.audit

market: .venv/dev
	$(BIN)/python -m benchmarks.market_speed
	$(BIN)/python -m benchmarks.market

multiagent: .venv/dev
	$(BIN)/python -m benchmarks.multiagent responses pools

# Overwrites the built-in networks. A population's members come before those that train among them.
MARKET := $(BIN)/acworld selfplay market-5x5
ARENA := $(BIN)/acworld selfplay ecom-arena
OF_MARKET := acworld_env/scenarios/market/weights
OF_YEAR := acworld_env/scenarios/year/weights
weights: .venv/dev
	$(MARKET) --steps 200000 --out $(OF_MARKET)/self-taught.npz
	$(MARKET) --pool reference --steps 800000 --out $(OF_MARKET)/opportunist.npz
	$(MARKET) --role merchant --from patient --pool population --reward profit --steps 2500000 \
		--out $(OF_MARKET)/trained-merchant.npz
	$(MARKET) --role buyer --pool population --steps 1500000 --out $(OF_MARKET)/trained-buyer.npz
	$(BIN)/acworld selfplay ecom-365 --from reference --steps 1000000 --out $(OF_YEAR)/trained.npz
	$(ARENA) --from reference --reward profit --steps 40000 --out $(OF_YEAR)/self-taught.npz
	$(ARENA) --from reference --pool reference --reward profit --steps 100000 --seed 1 \
		--out $(OF_YEAR)/opportunist.npz
	$(ARENA) --role merchant --from $(OF_YEAR)/trained.npz --pool population --reward profit \
		--steps 300000 --out $(OF_YEAR)/trained-merchant.npz
	$(ARENA) --role buyer --pool population --days-per-step 1 --ppo minibatch=6 --steps 600000 \
		--out $(OF_YEAR)/trained-buyer.npz

catalog: .venv/dev
	$(BIN)/python -m benchmarks.catalog_search
	$(BIN)/python -m benchmarks.catalog_memory
	$(BIN)/python -m benchmarks.catalog_memory --listings 7850220 --worlds 1
	$(BIN)/python -m benchmarks.catalog_tasks

text: .venv/dev
	$(BIN)/python -m benchmarks.text_size
	$(BIN)/python -m benchmarks.call_time
	$(BIN)/python -m benchmarks.sessions

small-model: .venv/core
	$(BIN)/python -m pip install -q -e ".[llm]" gguf huggingface_hub safetensors
	$(BIN)/python -m benchmarks.small_model

grpo: .venv/trl/ready
	HF_HUB_DISABLE_TELEMETRY=1 .venv/trl/bin/python examples/trl_grpo.py

# Inspect and verifiers need different releases of openai, so each framework has its own environment.
FRAMEWORKS ?= trl verifiers inspect

integrations: $(FRAMEWORKS:%=.venv/%/ready)
	for name in $(FRAMEWORKS); do \
		HF_HUB_DISABLE_TELEMETRY=1 .venv/$$name/bin/pytest -q -m long tests/integrations/test_$$name.py || exit; \
	done

trainers: .venv/dev
	$(BIN)/python -m benchmarks.flat

reward-study: .venv/dev
	$(BIN)/python -m benchmarks.reward_study runs/reward-study
	$(BIN)/python -m benchmarks.year_credit

training: .venv/dev
	$(BIN)/python -m benchmarks.time_to_score
	$(BIN)/python -m benchmarks.training_memory

numba-check: .venv/dev
	$(BIN)/python -m pip install -q --upgrade --target .venv/oldest "numba==0.65.*"
	PYTHONPATH=.venv/oldest $(BIN)/acworld compile
	PYTHONPATH=.venv/oldest $(BIN)/pytest -q -n 2 tests/kernels/test_core.py tests/kernels/test_native.py \
		tests/released/test_episode_files.py tests/released/test_versions.py

# Needs root and iproute2.
cluster-check: .venv/dev
	$(BIN)/pytest -q -s -m long tests/rllib/test_two_nodes.py

fuzz: .venv/dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m benchmarks.fuzz

soak: .venv/dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m benchmarks.soak

# These test the last commit, in new environments.

install-check: .venv/dev
	$(BIN)/pytest -q -m long tests/test_install.py

docs-check: .venv/dev
	$(BIN)/pytest -v -m long -k '$(PAGE)' tests/test_docs_as_written.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q --no-compile -c constraints.txt -e ".[dev]"
	touch $@

.venv/%/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install -q --no-compile -c constraints.txt -e ".[$*]" pytest
	touch $@

# Ray pins an older Gymnasium, so the conformance tests run once more on the newest.
.venv/newest: .venv/dev
	$(BIN)/python -m pip install -q --upgrade --no-deps --target $@ gymnasium
	touch $@
