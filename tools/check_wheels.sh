#!/usr/bin/env bash
# Checks that mathgrep installs without a compiler: on each platform, wheels alone must satisfy its
# dependencies, for the oldest and the newest Python. Needs uv.
# Usage: check_wheels.sh [PYPROJECT]
set -euo pipefail
pyproject=${1:-$(dirname "$0")/../pyproject.toml}

status=0
for platform in x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu aarch64-apple-darwin \
    x86_64-pc-windows-msvc; do
    for python in 3.11 3.15; do
        if uv pip compile "$pyproject" --extra mcp --extra opensearch --extra semantic \
            --extra train --only-binary :all: --python-platform "$platform" \
            --python-version "$python" --no-python-downloads --quiet >/dev/null; then
            echo "Wheels resolve for Python $python on $platform."
        else
            echo "Wheels do not resolve for Python $python on $platform." >&2
            status=1
        fi
    done
done
exit $status
