#!/bin/sh
# Indexes this folder and shows a few searches. `make demo` runs it.
set -eu
cd "$(dirname "$0")"
export MATHGREP_INDEX=.mathgrep

show() {
    printf '\n# %s\n$ mathgrep' "$1"
    shift
    for word; do
        case $word in
        *[!a-z0-9./-]*) printf " '%s'" "$word" ;;
        *) printf ' %s' "$word" ;;
        esac
    done
    echo
    mathgrep "$@"
}

show "Index the examples. The first run also compiles the search code." index .
show "The shape is enough, whatever the letters." search 'p² + q² = s²' -k 3
show "A part finds the whole, typed as on a calculator." search 'b^2 - 4*a*c' -k 2
show "LaTeX works too." search '\int e^{-x^2} dx' -k 2
show "A PDF's formulas are read from its pages." search '\sqrt{2\pi k} (k/e)^k' -k 1
show "A chapter is read with the macros of its main file." search '\mathbb{E}[Y^2]' -k 1
show "Wildcards stand for anything." search '\frac{\partial ?f}{\partial ?x}' -k 1
show "Equal in value, not in looks." search 'x^2 = x + 1' --match equivalent
show "Words find passages." search 'learning rate' -k 1
show "How are two formulas related?" compare '\frac{1}{\sin x}' '5/sin(t)'

printf '\n# To see all this typeset, run the next line and open http://127.0.0.1:8000/\n'
echo '$ .venv/bin/mathgrep serve --index examples/.mathgrep'
