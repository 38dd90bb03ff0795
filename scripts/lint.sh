#!/usr/bin/env bash
# Lints the Python, the JavaScript and the workflows, and checks the types of all but the tests.
# Usage: scripts/lint.sh [python|js|workflows]    Needs Debian's eslint and node-typescript, and actionlint.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/venv.sh
. scripts/venv.sh

files() { git ls-files -z --cached --others --exclude-standard "$@"; }

lint_python() {
    use_venv
    files 'packages/*.py' 'examples/*.py' 'tools/*.py' 'fake-host/*.py' scripts/{links,publish,tutorials}.py \
        scripts/tests/{conftest,test_install,test_manual,test_nightly,test_publish}.py | xargs -0 ruff check --no-cache
    files 'packages/*.py' 'examples/*.py' 'tools/*.py' scripts/{links,publish,tutorials}.py ':!*/test_*.py' ':!*/conftest.py' |
        MYPYPATH=packages/python/src xargs -0r mypy --strict --cache-dir "$target/mypy"
}

# Debian's nodejs has Node's types, and other builds of it do not.
node_types() {
    local root=/usr/share/nodejs/@types version
    if [ ! -d $root/node ]; then
        root=$target/node-types$root
        if [ ! -d "$root/node" ]; then
            version=$(apt-cache madison nodejs | awk '/dfsg/ && !found++ { print $3 }')
            mkdir -p "$target/node-types"
            (cd "$target/node-types" && apt-get download -qq "nodejs=$version" && dpkg -x nodejs_*.deb .) >&2
        fi
    fi
    echo "$root"
}

lint_js() {
    local types=(tsc --noEmit --allowJs --strict --skipLibCheck --target es2022) dashboard node=() root
    # A file of the dashboard is checked if it begins with this comment.
    mapfile -t dashboard < <(git grep --untracked -l '^// @ts-check' crates/control/src/api/dashboard)
    mapfile -d '' node < <(files {packages,examples,tools}/'*.'{js,mjs,cjs})
    NODE_PATH=/usr/share/nodejs eslint --format unix "${dashboard[@]}" "${node[@]}"
    [ ${#dashboard[@]} = 0 ] || "${types[@]}" --module es2022 --typeRoots crates/control/src/api/dashboard "${dashboard[@]}"
    root=$(node_types)
    files {packages,examples,tools}/'*.'{js,mjs,cjs,ts,mts,cts} ':!*.test.*' ':!*/test/*' |
        xargs -0r "${types[@]}" --checkJs --module node16 --typeRoots "$root" --types node
}

lint_workflows() {
    use_venv
    files '.github/workflows/*.yml' 'examples/*.yml' ':!examples/*/*' | xargs -0 actionlint
    files '.github/workflows/*.yml' 'examples/*.yml' ':!examples/*/*' action/action.yml |
        xargs -0 zizmor --offline --quiet --config .github/zizmor.yml
}

case ${1:-} in
python | js | workflows) "lint_$1" ;;
'')
    lint_python
    lint_js
    lint_workflows
    ;;
*) echo "usage: scripts/lint.sh [python|js|workflows]" >&2 && exit 64 ;;
esac
