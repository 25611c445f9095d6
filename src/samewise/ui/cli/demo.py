"""`samewise demo`: each job, on generated data whose truth is known."""

from pathlib import Path

from samewise.core.errors import InputError
from samewise.ui.cli import demo_people, demo_places, demo_rules
from samewise.ui.cli.progress import showing_progress


def run_demo(folder: Path) -> None:
    paths = [folder / name for name in (*demo_people.FILES, *demo_places.FILES, *demo_rules.FILES)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    if taken := [path for path in paths if path.exists()]:
        raise InputError(
            f"The demo would replace {taken[0]}. Name another folder: samewise demo DIR"
        )

    with showing_progress():
        demo_people.demo_people(folder)
        demo_places.demo_places(folder)
        demo_rules.demo_rules(folder)
    print(f"The data and the results are in {folder}.")
    print(f"For the report on the first job, open {folder / demo_people.REPORT} in a browser.")
