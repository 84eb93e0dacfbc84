#!/usr/bin/env bash
# Installs mathgrep as a user would, outside the checkout, and has it index, search and serve.
# Usage: check_install.sh wheel|git [PYTHON]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'kill "${server:-}" 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH MATHGREP_INDEX

"${2:-python3}" -m venv env
export PATH="$work/env/bin:$PATH"
if [[ $1 == wheel ]]; then
    pip wheel --quiet --no-deps "$checkout"
    pip install --quiet mathgrep-*.whl
else
    pip install --quiet "git+file://$checkout"
fi

# A script with no `__main__` guard, and enough records for worker processes to start.
cat > add.py <<'PYTHON'
import mathgrep

records = ({"id": n, "text": f"Let $x^{{{n}}}$ be a power of the unknown."} for n in range(6000))
assert mathgrep.Index().add(records).added == 6000
PYTHON
python add.py
mathgrep index "$checkout/examples"
mathgrep search 'p² + q² = s²' -k 1 | grep -F 'a^2 + b^2 = c^2'

touch served
mathgrep serve --port 0 2> served &
server=$!
until url=$(grep -o 'http://[^ ]*' served); do
    kill -0 "$server" || { cat served; exit 1; }
    sleep 0.2
done
python - "$url" <<'PYTHON'
import re, sys
from urllib.request import ProxyHandler, build_opener

get = build_opener(ProxyHandler({})).open
page = get(sys.argv[1] + "?q=x%5E2").read().decode()
assert "<math" in page
for name in {*re.findall(r'"/(static/[^"]+)"', page), "static/STIXTwoMath-Regular.ttf"}:
    assert get(sys.argv[1] + name).read()
PYTHON
echo "Installed from $1 on $(python --version)"
