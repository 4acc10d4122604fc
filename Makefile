# The front door: creates the pinned environment, then hands over to CMake.
# With ENV= (empty) the system's own libraries and tools are used instead.
ENV ?= .env
BUILD ?= build
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) >/dev/null && echo $(tool))))

ifneq ($(ENV),)
ENV_READY := $(ENV)/.ready
ENV_PATH := $(if $(filter /%,$(ENV)),,$(CURDIR)/)$(ENV)
export PATH := $(ENV_PATH)/bin:$(PATH)
endif

.PHONY: all test clean
all: $(BUILD)/build.ninja
	@env cmake --build $(BUILD)

$(ENV)/.ready: environment.yml
	@test -n "$(CONDA)" || { echo "Orrery gets its libraries from conda-forge: install micromamba, mamba or conda," \
		"then run make again. To use libraries already on this system, run: make ENV=" >&2; exit 1; }
	rm -rf "$(ENV_PATH)"
	$(CONDA) env create --yes --quiet --prefix "$(ENV_PATH)" --file environment.yml
	@touch $@

$(BUILD)/build.ninja: | $(ENV_READY)
	env cmake -S . -B $(BUILD) -G Ninja -DCMAKE_PREFIX_PATH="$(ENV_PATH)" $(CMAKE_OPTIONS)

test: all
	@env ctest --test-dir $(BUILD) --output-on-failure --parallel 2 $(if $(ONLY),--tests-regex '$(ONLY)')

clean:
	rm -rf $(BUILD)
