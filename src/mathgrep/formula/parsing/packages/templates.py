"""Defines package commands as macros. A row has names, an xparse argument spec and a body."""

from mathgrep.formula.tex import macro_table

_POWER = r"\IfValueT{#2}{^{#2}}"


def _derivative(d: str) -> tuple[str, str]:
    """Defines a derivative by one or two variables. Given only a variable, it is the operator."""
    mixed = rf"\frac{{{d}^2 #3}}{{{d} #4 {d} #5}}"
    plain = rf"\frac{{{d}{_POWER} #3}}{{{d} #4{_POWER}}}"
    operator = rf"\frac{{{d}{_POWER}}}{{{d} #3{_POWER}}}"
    return "s o m g g", rf"\IfValueTF{{#5}}{{{mixed}}}{{\IfValueTF{{#4}}{{{plain}}}{{{operator}}}}}"


def _matrix(kind: str) -> str:
    return rf"\begin{{{kind}matrix}}#1\end{{{kind}matrix}}"


_PHYSICS = {
    "dd differential": ("o", r"d\IfValueT{#1}{^{#1}} "),
    "dv derivative odv": _derivative("d"),
    "pdv partialderivative": _derivative(r"\partial"),
    "fdv functionalderivative": _derivative(r"\delta"),
    "braket Braket ip innerproduct": ("s m g", r"\langle#2\IfValueT{#3}{|#3}\rangle"),
    "ketbra dyad outerproduct": ("s m g", r"\ket{#2}\bra{\IfValueTF{#3}{#3}{#2}}"),
    "expval ev expectationvalue": ("s m g", r"\langle\IfValueTF{#3}{#3|#2|#3}{#2}\rangle"),
    "mel matrixel matrixelement": ("s m m m", r"\langle#2|#3|#4\rangle"),
    "mqty smqty matrixquantity": (
        "s d() o d|| g",
        r"\IfValueT{#2}{\pmqty{#2}}\IfValueT{#3}{\bmqty{#3}}\IfValueT{#4}{\vmqty{#4}}"
        r"\IfValueT{#5}{\matrix{#5}}",
    ),
    "pmqty": ("m", _matrix("p")),
    "bmqty": ("m", _matrix("b")),
    "vmqty mdet": ("m", _matrix("v")),
    "qq qqtext": ("s m", r"\quad\text{#2}\quad "),
}

_LAYOUT = {
    "raisebox": ("m o o m", r"\text{#4}"),
    "makebox framebox": ("o o m", r"\text{#3}"),
    "parbox": ("o m m", r"\text{#3}"),
    "scalebox rotatebox": ("o m o m", r"\text{#4}"),
    "resizebox": ("s m m m", r"\text{#4}"),
    "rule setcounter addtocounter": ("o m m", " "),
    "includegraphics": ("s o m", " "),
    "linebreak pagebreak displaybreak MoveEqLeft": ("o", " "),
    "smashoperator": ("o m", "#2"),
    "buildrel": (r"u{\over} m", r"\overset{#1}{#2}"),
    "sp": ("", "^"),
    "sb": ("", "_"),
}

_IEEE = {
    "IEEEyesnumber IEEEnonumber IEEEyessubnumber IEEEnosubnumber": ("s", " "),
    "IEEEeqnarraynumspace IEEEQEDhereeqn IEEEQEDhere": ("", " "),
    "IEEEstrut IEEEeqnarrayseprow": ("o o o", " "),
    "IEEEeqnarraymulticol": ("m m m", "#3"),
    "begin{IEEEeqnarraybox} begin{IEEEeqnarraybox*} begin{IEEEeqnarrayboxm}": (
        "o o o m",
        r"\begin{aligned}",
    ),
    "end{IEEEeqnarraybox} end{IEEEeqnarraybox*} end{IEEEeqnarrayboxm}": ("", r"\end{aligned}"),
}

_INFERENCE_RULES = {
    "inferrule": ("s o m m", r"\frac{\substack{#3}}{#4}"),
    "infer": ("o m m", r"\frac{\substack{#3}}{#2}"),
}

MACROS = macro_table(_PHYSICS | _LAYOUT | _IEEE | _INFERENCE_RULES)
