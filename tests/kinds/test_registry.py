import re
from pathlib import Path

import samewise

SOURCE = Path(samewise.__file__).parent


def test_code_asks_how_a_field_behaves_and_not_which_kind_it_is():
    kinds = "|".join(samewise.Kind)
    ways = [
        r"Kind\.[A-Z]",
        rf"kinds\.({kinds}) import",
        rf'(kind|type\.name)( ==| !=| in|=) ?\(?"({kinds})"',
        r'type_named\("',
    ]
    naming = re.compile("|".join(ways))
    files = {
        path.relative_to(SOURCE).as_posix()
        for path in SOURCE.rglob("*.py")
        if path.parent.name != "kinds" and naming.search(path.read_text("utf-8"))
    }
    guessing = {"records/guessing.py", "records/things.py", "records/keys.py"}
    assert files == {*guessing, "records/field.py", "variants/evidence.py", "variants/wording.py"}


def test_each_built_in_kind_is_one_file():
    for kind in samewise.Kind:
        assert type(samewise.kinds.type_named(kind)).__module__ == f"samewise.kinds.{kind}"
