# For conda users, in place of start.py:
#   conda env create -f environment.yml && conda activate orchestration-labs && labkit lab
name: orchestration-labs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - chardet>=7
  - filelock>=3.16
  - docstring_parser>=0.16
  - httptools>=0.6
  - httpx>=0.28,<1
  - httpx-sse>=0.4.3
  - ipython>=9
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4,<5
  - jupytext>=1.17
  - matplotlib-base>=3.10  # plain matplotlib would pull in Qt
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - nbgrader>=0.9.5,<0.10
  - openai>=2,<4
  - openpyxl>=3.1
  - packaging>=24
  - psutil>=6
  - pydantic>=2.11,<3
  - python-dateutil>=2.9
  - python-dotenv>=1
  - pyyaml>=6
  - rich>=14
  - starlette>=0.46
  - tenacity>=9
  - typer>=0.16
  - uvicorn>=0.34
  # For working on the kit
  - distributed>=2025.1
  - hypothesis
  - jsonschema
  - mypy
  - pytest
  - pytest-xdist
  - ruff
  - types-psutil
  - types-pyyaml
  - uv
  - pip
  - pip:
      - langchain
      - langchain-openai
      - openai-agents
      - pydantic-ai-slim[openai]
      - types-openpyxl
      - types-python-dateutil
      - playwright  # conda-forge's package of this name is the Node.js tool
      - pylopdf-fonts-ko>=0.1.1
      - --editable .  # which brings each lab's own packages
