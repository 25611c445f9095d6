"""What is declared once shows in the function, the command and the config."""

import inspect
import pydoc
from dataclasses import fields

import pytest
from typer.main import get_command

import samewise
from samewise.ui.cli.commands import app

COMMANDS = get_command(app).commands
ONLY_IN_THE_SHELL = {
    "explain": {"dedupe"},
    "lookup": {"cluster_id"},
    "generate": {"output", "truth"},
}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"demo"}))
def test_help_shows_each_option_of_the_command_with_its_type_and_meaning(name):
    verb = getattr(samewise, name)
    parameters, page = inspect.signature(verb).parameters, pydoc.render_doc(verb)
    options = {option.name for option in COMMANDS[name].params}
    assert options - parameters.keys() == ONLY_IN_THE_SHELL.get(name, set())
    for parameter in parameters.values():
        assert parameter.annotation is not parameter.empty
        assert f"\n    {parameter.name}\n        " in page


def test_a_config_holds_the_settings_of_dedupe_and_link():
    taken = {
        *inspect.signature(samewise.dedupe).parameters,
        *inspect.signature(samewise.link).parameters,
    }
    assert {own.name for own in fields(samewise.Config)} - taken == {"fields", "keys"}


def test_a_wrong_keyword_is_blamed_on_the_verb(people):
    with pytest.raises(
        TypeError, match=r"^dedupe\(\) got an unexpected keyword argument 'right_id'"
    ):
        samewise.dedupe(people, right_id="id")


def test_one_string_stands_for_a_list_of_one(people):
    assert samewise.dedupe(people, must_agree="city").config.must_agree == ("city",)
