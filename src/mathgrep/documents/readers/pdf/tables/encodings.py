"""TeX's encodings of mathematical fonts, and the glyph names that Unicode's own list lacks."""

from mathgrep.formula.notation.tables import pairs

UNKNOWN = "\N{REPLACEMENT CHARACTER}"

# Parts of signs that have no character of their own.
STROKE = "\u0338"
MAPS_FROM = "\ue000"
HOOK = "\ue001"
ROOT_PART = "\ue002"
DOUBLE_BAR_PART = "║"

_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

ENCODINGS = {
    "letters": (
        "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁"
        f"{HOOK}{HOOK}▷◁0123456789.,</>⋆∂{_CAPITALS}♭♮♯⌣⌢ℓ{_CAPITALS.lower()}ıȷ℘\u20d7⁀"
    ),
    "symbols": (
        "−⋅×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘∙≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽"
        f"{STROKE}{MAPS_FROM}∀∃¬∅ℜℑ⊤⊥ℵ{_CAPITALS}∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{{}}⟨⟩|‖↕⇕∖≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
    ),
    "extension": (
        f"()[]⌊⌋⌈⌉{{}}⟨⟩⏐{DOUBLE_BAR_PART}/∖()()[]⌊⌋⌈⌉{{}}⟨⟩/∖()[]⌊⌋⌈⌉{{}}⟨⟩/∖/∖"
        "⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}"
        f"√√√√⎷{ROOT_PART}{ROOT_PART}{DOUBLE_BAR_PART}↑↓╭╮╰╯⇑⇓"
    ),
    "ams-a": (
        "⊡⊞⊠□■⋅◊⧫↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵−≓≒≽≧⩾≷"
        "⊏⊐⊳⊲⊵⊴★≬▼▶◀→←△▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝"
    ),
    "ams-b": (
        "≨≩≰≱≮≯⊀⊁≨≩≰≱⪇⪈⋠⋡⋨⋩⋦⋧≰≱⪵⪶⪹⪺⪉⪊≁≇╱╲⊊⊋⊈⊉⫋⫌⫋⫌⊊⊋⊈⊉∦∤∤∦⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅"
        f"∄{_CAPITALS}ˆˆ˜˜{UNKNOWN}Ⅎ⅁{UNKNOWN * 4}℧ð≂ℶℷℸ⋖⋗⋉⋊∣∥∖∼≈≊⪸⪷↶↷ϝϰkℏℏ϶"
    ),
}
"""The character at each code from 0 to 127."""

_ASCII = "".join(map(chr, range(128)))
TEXT_ENCODINGS = {
    "text": (
        f"ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ{UNKNOWN}!”#$%&’{_ASCII[40:60]}¡=¿?@{_CAPITALS}"
        f"[“]ˆ˙‘{_CAPITALS.lower()}–—˝˜¨"
    ),
    "cork": (
        f'`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—{UNKNOWN * 2}ıȷﬀﬁﬂﬃﬄ␣!"#$%&’{_ASCII[40:96]}‘{_ASCII[97:127]}-'
        "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"
        f"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞ{UNKNOWN}àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß"
    ),
}
"""TeX's encodings for text, OT1 and T1."""

_NAMES = """
    parenleft ( parenright ) bracketleft [ bracketright ] braceleft { braceright } floorleft ⌊
    floorright ⌋ ceilingleft ⌈ ceilingright ⌉ angbracketleft ⟨ angbracketright ⟩ slash /
    backslash ∖ radical √ summation ∑ product ∏ coproduct ∐ integral ∫ contintegral ∮ union ⋃
    intersection ⋂ unionsq ⨆ unionmulti ⨄ logicaland ⋀ logicalor ⋁ circledot ⨀ circleplus ⨁
    circlemultiply ⨂ hat ˆ tilde ˜ iint ∬ iiint ∭ iinteg ∬ iiinteg ∭ ointeg ∮
    dblbracketleft ⟦ dblbracketright ⟧
"""
SIZED_NAMES = pairs(_NAMES)
"""The names that are followed by one of `SIZES`."""
SIZES = "big|Big|bigg|Bigg|BIG|text|display|wide|wider|widest"

_NAMES = f"""
    vextendsingle ⏐ vextenddouble {DOUBLE_BAR_PART} radicalbt ⎷ radicalvertex {ROOT_PART}
    radicaltp {ROOT_PART} bracehtipdownleft ╭ bracehtipdownright ╮ bracehtipupleft ╰
    bracehtipupright ╯ negationslash {STROKE} mapsto {MAPS_FROM} arrowhookleft {HOOK}
    arrowhookright {HOOK} prime ′ bardbl ‖ vector \u20d7 epsilon1 ϵ rho1 ϱ pi1 ϖ lscript ℓ
    angbracketleft ⟨ angbracketright ⟩ owner ∋ latticetop ⊤ similarequal ≃ lessmuch ≪
    greatermuch ≫ precedesequal ⪯ followsequal ⪰ follows ≻ circledot ⊙ circleminus ⊖ star ⋆
    floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉ turnstileleft ⊢ turnstileright ⊣
    Rfractur ℜ Ifractur ℑ equivasymptotic ≍ triangle △ square □ squaresolid ■ minus − comma ,
    period . slash / less < greater > element ∈ lessequal ≤ greaterequal ≥ arrowright → infinity ∞
    alpha α beta β gamma γ delta δ lambda λ pi π sigma σ nequal ≠ notequal ≠ nelement ∉
    notelement ∉ colonequal ≔ equalcolon ≕ coloneq ≔ simequal ≅ congruent ≅ notsubseteql ⊈
    notequivalence ≢ mapsfrom ↤ leadsto ⇝ mapstochar {MAPS_FROM} radicallow √
    dblbracketleft ⟦ dblbracketright ⟧
"""
GLYPH_NAMES = pairs(_NAMES)

PRIVATE_USE = dict(zip(map(chr, range(0xF8EB, 0xF8FF)), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True))
"""Adobe's code points for the parts of tall signs."""
PRIVATE_USE |= {"\uf8e6": "⏐", "\uf8e7": "−", "\uf6be": "ȷ"}

ADOBE_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
    "[∴]⊥_‾αβχδεϕγηιφκλμνοπθρστυϖωξψζ{|}∼"
    f"{UNKNOWN * 34}Υ′≤/∞ƒ♣♢♡♠↔←↑→↓°±″≥×∝∂∙÷≠≡≈…⏐−↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
    f"◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪{UNKNOWN}⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
"""The font Symbol from code 32 on. Windows puts it at U+F020."""

OWN_CODE_POINTS = {
    "^STIX.*Cal": {chr(0xE22D + at): letter for at, letter in enumerate(_CAPITALS)},
    "^Arev": {"ƒ": "𝑓", "\uebc9": "𝐼", **{chr(0xEB80 + ord(one)): one for one in "ailuvwx"}},
    r"MI\d*$|MathItalic": {"★": "⋆"},
    "^(KaTeX|MathJax)_Main": {"\ue020": STROKE},
    "^(Open|Star)Symbol": {"¿": UNKNOWN, "❑": UNKNOWN},  # These mark an error in the formula.
}
"""What the fonts whose names match a pattern show at code points that they use in their own way."""

RESPELLED = {
    "\x02": "-",  # This is how pdfium gives a hyphen at the end of a line.
    "\ufffe": "-",
    "\xad": "-",
    "\N{MICRO SIGN}": "μ",
    "\N{OHM SIGN}": "Ω",
    "∆": "Δ",
    "\u2329": "⟨",
    "\u232a": "⟩",
    "∶": ":",
    "∣": "|",
    "∥": "‖",
    "⁄": "/",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
    "ﬅ": "st",
    "ﬆ": "st",
}
RESPELLED_IN_MATH = {
    "·": "⋅",
    "◦": "∘",
    "•": "∙",
    "\\": "∖",
    "-": "−",
    "ħ": "ℏ",
    "~": "∼",
    "𝓁": "ℓ",
}
RESPELLED_IN_MATH |= {"\N{HEBREW LETTER ALEF}": "ℵ"}
