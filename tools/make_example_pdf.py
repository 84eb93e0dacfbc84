"""Makes examples/stirling.pdf. It needs pdflatex.

The source is kept here, because a PDF beside its source is passed over.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCE = r"""
\documentclass{article}
\title{How Large Is a Factorial?}\author{}\date{}
\begin{document}
\maketitle
\section{Stirling's approximation}
Factorials outgrow every power, and multiplying them out soon takes too long. For a large
number $n$ it is enough to know that
\begin{equation}
  n! \approx \sqrt{2 \pi n} \left( \frac{n}{e} \right)^n .
\end{equation}
The estimate is always a little too small. For ten factors it misses by less than one percent.
\end{document}
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stirling.tex").write_text(SOURCE)
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "stirling.tex"]
        environment = {**os.environ, "SOURCE_DATE_EPOCH": "0"}
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        shutil.copy(Path(folder, "stirling.pdf"), Path(__file__).parents[1] / "examples")


if __name__ == "__main__":
    main()
