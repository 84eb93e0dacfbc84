import pytest

from mathgrep.documents.readers.addresses import tex_in_address


@pytest.mark.parametrize(
    "address",
    [
        "https://latex.codecogs.com/svg.latex?a%20%2B%20b%5E2",
        r"http://latex.codecogs.com/gif.latex?\dpi{120}&space;\bg_white&space;a&space;+&space;b^2",
        r"https://latex.codecogs.com/svg.image?\inline a &plus; b^2",
        "https://render.githubusercontent.com/render/math?math=a+%2B+b%5E2#gh-light-mode-only",
        r"https://render.githubusercontent.com/render/math?math=\large a + b^2&mode=inline",
        "https://s0.wp.com/latex.php?latex=a+%2B+b%5E2&bg=ffffff&s=0",
        "https://www.zhihu.com/equation?tex=a+%2B+b%5E2",
        "https://chart.googleapis.com/chart?cht=tx&chl=a%20%2B%20b%5E2",
        "https://math.vercel.app/?color=red&from=a%20%2B%20b%5E2",
        "//i.upmath.me/svg/a%20%2B%20b%5E2",
        "/cgi-bin/mimetex.cgi?a + b^2",
        "/equation_images/a%2520%252B%2520b%255E2?scale=1",
    ],
)
def test_the_tex_is_read_from_the_address(address):
    assert tex_in_address(address) == "a + b^2"


@pytest.mark.parametrize(
    "address",
    [
        "figures/math/plot.png?v=2",
        "https://chart.googleapis.com/chart?cht=qr&chl=hello",
        "https://example.org/badge?tex=passing",
        "https://example.org/math?size=2",
    ],
)
def test_other_pictures_hold_no_formula(address):
    assert tex_in_address(address) == ""
