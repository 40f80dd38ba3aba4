#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. It makes the environment that run_autograder uses.
set -euo pipefail
umask 022 # a submission runs as another user, who must be able to read Python

root="${AUTOGRADER_ROOT:-/autograder}"
chmod 600 "$root/source/exam.json"

# Debian and Ubuntu package pip apart from Python.
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }

if python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python3 -m venv --clear --without-pip "$root/env"
    pip=(python3 -m pip --python "$root/env/bin/python")
else
    # Ubuntu 22.04 has Python 3.10, and of 3.11 only a release candidate. conda-forge has a proper one.
    scratch="$(mktemp -d)"
    trap 'rm -rf "$scratch"' EXIT
    python3 -m pip install --no-cache-dir --only-binary :all: --target "$scratch" py-rattler==0.30.0
    # With its cache in the scratch folder, so that the image does not keep it.
    PYTHONPATH="$scratch" RATTLER_CACHE_DIR="$scratch/cache" python3 - "$root/env" <<'PYTHON'
import asyncio
import sys

import rattler


async def install():
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python=3.12", "pip"], virtual_packages=system)
    await rattler.install(packages, sys.argv[1], show_progress=False)


asyncio.run(install())
PYTHON
    pip=("$root/env/bin/python" -m pip)
fi

"${pip[@]}" install --no-cache-dir --no-deps --requirement "$root/source/requirements.txt"
if [ -s "$root/source/course-requirements.txt" ]; then
    # Beside the pins, so that what the course's packages depend on changes none of those.
    "${pip[@]}" install --no-cache-dir -r "$root/source/requirements.txt" -r "$root/source/course-requirements.txt"
fi

# Every submission starts in a new container, which would compile these again. Then fail now, not on the first one.
"$root/env/bin/python" -m compileall -q "$root/source"
PYTHONPATH="$root/source" "$root/env/bin/python" -P -c 'import grader.gradescope.run'
