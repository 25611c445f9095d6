"""The config file."""

import polars as pl
import pytest

import samewise
from samewise import Config, Field, InputError, Kind


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


def test_a_saved_config_repeats_the_run(people, learned, path):
    learned.config.save(path)
    assert Config.load(path) == learned.config
    assert samewise.dedupe(people, config=path).table.equals(learned.table)


def test_a_saved_config_repeats_a_link(people, path):
    left, right = people.head(200), people.tail(200).rename({"phone": "Tel"}).drop("email")
    first = samewise.link(left, right, save_config=path)
    again = samewise.link(left, right, config=path)
    assert again.table.equals(first.table)
    assert again.config == first.config


def test_any_header_survives_the_file(path):
    odd = ("", 'a "b"', "c\\d\n", "名前\x7f")
    config = Config(id="", must_agree=odd, keys=(), fields=(Field(kind=Kind.TEXT, columns=odd),))
    config.save(path)
    assert Config.load(path) == config


def test_a_config_corrects_one_guess_and_an_option_overrides_it(people, path):
    path.write_text('threshold = 0.9\nfields = [{columns = ["email"], kind = "ignore"}]')
    result = samewise.dedupe(people.head(20), config=path, threshold=0.7)
    assert result.summary.details["Ignored"] == "email"
    assert "phone (long_phone)" in result.summary.details["Compared"]
    assert result.config.threshold == 0.7


def test_in_a_link_a_field_takes_the_right_columns_of_the_same_name(people):
    phone = Field(kind=Kind.CODE, columns=("phone",))
    result = samewise.link(people.head(5), people.head(5), config=Config(fields=(phone,)))
    assert result.config.fields[0] == phone.on_both_sides()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold = ", "not TOML"),
        ("version = 99", "Upgrade"),
        ("treshold = 0.5", "not a setting"),
        ('threshold = "high"', "'threshold' cannot be 'high'.*number"),
        ("threshold = nan", "above 0"),
        ('duplicate_free = "yes"', "'both', 'left'"),
        ("must_agree = [1]", "'must_agree.0' cannot be 1"),
        ('keys = [["a"]]', "keys.0.1 is missing"),
        ('keys = [["a", "b"]]', "no column 'b'"),
        ("fields = [1]", "'fields.0' cannot be 1"),
        ('fields = [{columns = ["a"], kind = "colour"}]', "not a kind"),
        ('fields = [{columns = "a", kind = "name"}]', "'fields.0.columns' cannot be 'a'"),
        ('fields = [{kind = "name"}]', "needs columns"),
        ('fields = [{column = ["a"], kind = "name"}]', "'fields.0.column' cannot be"),
        ("across_sources = 1", "boolean"),
        ("categories = 1", "'categories' cannot be 1"),
        ('fields = [{columns = ["b"], kind = "name"}]', "no column 'b'"),
        ('fields = [{columns = ["a", "a"], kind = "name"}]', "named twice"),
        ('fields = [{right_columns = ["a"], kind = "name"}]', "for `link`"),
    ],
)
def test_a_faulty_config_is_explained(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        samewise.dedupe(pl.DataFrame({"a": ["Keel", "Ashby"]}), config=path)
