"""Small sites, built with the course's own configuration."""

import logging
from pathlib import Path

import pytest

pytest.importorskip("mkdocs")

from bs4 import BeautifulSoup
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

ROOT = Path(__file__).parents[2]
MANUAL = '```python exec="on" source="above" result="text"\n{}\n```'
CELL = "```python\n{}\n```"


@pytest.fixture
def built(tmp_path, monkeypatch, caplog):
    """Builds one page strictly, from an empty folder, and returns its article."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.WARNING)

    def article(markdown, name="page.md"):
        source, site = tmp_path / "pages" / name, tmp_path / "site"
        source.parent.mkdir(parents=True)
        source.write_text(f"# Title\n\n{markdown}\n", "utf-8")
        folders = {"docs_dir": str(tmp_path / "pages"), "site_dir": str(site)}
        build(load_config(str(ROOT / "mkdocs.yml"), **folders, nav=[name], strict=True))
        return BeautifulSoup((site / name).with_suffix(".html").read_text("utf-8"), "html.parser").article

    return article


@pytest.mark.parametrize(
    ("markdown", "name", "complaint"),
    [
        (CELL.format("1 / 0"), "page.md", "page.md, line 3"),
        (MANUAL.format("1 / 0"), "manual/page.md", "ZeroDivisionError"),
        ('{{ source("svmqp.SoftMargin.gone") }}', "page.md", "gone"),
        (r"$\alfa$", "page.md", r"\alfa"),
        # A notebook does not run the solutions, so nothing after one may depend on it.
        (
            f"<details>\n{CELL.format('hidden = 1')}\n</details>\n{CELL.format('hidden')}",
            "page.md",
            "NameError",
        ),
    ],
)
def test_a_failure_fails_the_build(built, caplog, tmp_path, markdown, name, complaint):
    with pytest.raises(Abort):
        built(markdown, name)
    assert complaint in caplog.text
    assert Path.cwd() == tmp_path


def test_routes_that_disagree_fail_the_build(built, caplog, monkeypatch):
    monkeypatch.setattr("svmqp.CrossCheck.ok", False)
    with pytest.raises(Abort):
        built(CELL.format("import svmqp\nsvmqp.cross_check(svmqp.HardMargin([[0], [1]], [-1, 1]))"))
    assert "The routes disagree" in caplog.text


def test_cells_share_their_variables_and_show_their_output(built):
    article = built("\n\n".join(map(CELL.format, ["x = 6", "print('<b>$x$')\n7 * x"])))
    assert [block.text.strip() for block in article.select(".output pre")] == ["<b>$x$", "42"]


def test_an_example_leaves_no_file_behind(built, tmp_path):
    article = built(
        MANUAL.format("import pathlib\nprint(pathlib.Path('litter').write_text('abc'))"), "manual/a.md"
    )
    assert article.select("pre")[-1].text.strip() == "3"
    assert not (tmp_path / "litter").exists()


def test_row_spacing_is_not_shown_as_mathematics(built):
    article = built(
        "$$\n" + r"\begin{aligned} \rule{0pt}{1em} 1 &< 2 \\[0.6ex] 3 &= [4] \end{aligned}" + "\n$$"
    )
    assert [row.text for row in article.select("math mtr")] == ["1<2", "3=[4]"]


def test_the_commands_page_has_every_option(built):
    import typer.main

    from svmqp.cli.app import app

    article = built("{{ commands() }}")
    commands = typer.main.get_command(app).commands
    assert [heading["id"] for heading in article.select("h2")] == [f"svmqp-{name}" for name in commands]
    options = {name for command in commands.values() for each in command.params for name in each.opts}
    shown = {code.text.split()[0] for code in article.select("td code")}
    assert {name for name in options if name.startswith("-")} <= shown
