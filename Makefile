# Every target sets up what it needs, under .build/. See docs/development.md.
RUN := scripts/with-ros
PYTEST := $(RUN) python -m pytest
SOURCE := circle_fit_ros circle_fit_node.py benchmarks setup.py $(wildcard scripts/*.py)

.PHONY: demo test lint test-checked test-jazzy test-kilted test-floors parameters clean
.NOTPARALLEL:

demo:
	$(RUN) python -m scripts.demo

test: lint test-checked
	$(PYTEST)

lint:
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy $(SOURCE)
	MYPYPATH=scripts/with_ros $(RUN) mypy --explicit-package-bases scripts/with_ros/*.py
	for file in launch/*.py; do $(RUN) mypy $$file || exit; done

test-checked:
	CIRCLE_FIT_BOUNDS_CHECK=1 $(PYTEST) test/*/test_*properties.py

# Installing from the sdist is one more full build, and once is enough.
test-jazzy test-kilted test-floors: test-%:
	CIRCLE_FIT_ENV=$* $(PYTEST) --ignore test/packaging/test_install.py

parameters:
	$(RUN) python -m scripts.parameters

clean:
	rm -rf .build build
