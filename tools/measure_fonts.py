"""Writes the measures by which nameless fonts in PDFs are recognised. It needs TeX Live."""

import subprocess
import tempfile
from pathlib import Path

from mathgrep.documents.readers.pdf import tables
from mathgrep.documents.readers.pdf.faces import measures_of
from mathgrep.documents.readers.pdf.pdfium import opened

FACES = """cmr10 cmr7 cmr5 cmr17 cmbx10 cmbx12 cmti10 cmsl10 cmbxti10 cmtt10 cmss10 cmcsc10 cmmi10
cmmi7 cmmi5 cmmib10 cmsy10 cmsy7 cmsy5 cmex10 msam10 msbm10 eufm10 rsfs10 bbm10"""
HEADING = (
    "# By tools/measure_fonts.py: width, left, top and bottom by code, in hundredths of an em."
)
STEP = 50


def measured(name: str, folder: Path) -> str:
    """Prints each glyph `STEP` points below the one before, so that its place tells its code."""
    rows = "".join(rf"\vbox to{STEP}bp{{\vss\hbox{{\smash{{\char{at}}}}}}}" for at in range(128))
    (folder / "face.tex").write_text(
        rf"\pdfpageheight={130 * STEP}bp\pdfvorigin=0pt\font\face={name} at 10bp\face"
        rf"\shipout\vbox{{\offinterlineskip{rows}}}\end"
    )
    subprocess.run(["pdftex", "face.tex"], cwd=folder, check=True, capture_output=True, input=b"")
    with opened(folder / "face.pdf") as file:
        place = file.page(0).place
    entries = ["nan,nan,nan,nan"] * 128
    for y, measures in zip(place[:, 1].tolist(), measures_of(place).tolist(), strict=True):
        entries[round(y / STEP) - 1] = ",".join(str(round(100 * one)) for one in measures)
    return " ".join([name, *entries])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        lines = [HEADING, *[measured(face, Path(work)) for face in FACES.split()]]
    Path(tables.__file__).with_name("measures.txt").write_text("\n".join(lines) + "\n")
