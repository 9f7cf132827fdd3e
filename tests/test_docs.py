"""The manual names every command, option, setting and API route."""

import re
from pathlib import Path

import click

from server.cli import main
from server.instance import Instance
from server.settings import Settings, load_settings
from server.web.app import create_app

DOCS = Path(__file__).parents[1] / "docs"
REFERENCE = (DOCS / "reference.md").read_text(encoding="utf-8")


def test_the_settings_are_those_in_the_reference():
    documented = set(re.findall(r"^\| `(BIBSCOUT_\w+)`", REFERENCE, re.MULTILINE))
    assert documented == {f"BIBSCOUT_{name.upper()}" for name in Settings.model_fields}


def commands_of(group, prefix):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_and_option_is_in_the_reference():
    for name, command in commands_of(main, "bibscout"):
        assert f"| `{name}" in REFERENCE
        for option in command.params:
            assert not isinstance(option, click.Option) or f"`{option.opts[-1]}" in REFERENCE


def test_every_api_route_is_in_the_api_page():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    for path, methods in create_app(Instance(load_settings())).spec["paths"].items():
        short = path.removeprefix("/api/v1").replace("/libraries/{library_id}", "…")
        for method in methods:
            assert f"`{method.upper()} {short}`" in page


def test_every_link_within_the_manual_leads_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in {one.lower().replace(" ", "-") for one in headings}, page.name
