"""The `verifiers` command."""

import click

from engine.cli.options import json_option, open_library
from engine.cli.output import figure, print_json, print_table
from engine.tasks.verifiers import default_verifier, reset_verifiers, verifiers_in_force


@click.command()
@click.option("--reset", is_flag=True, help="Go back to the default for everybody.")
@json_option
def verifiers(reset: bool, as_json: bool) -> None:
    """Show the method and threshold that verify each speaker.

    `evaluate --apply` gives speakers their own, which lapse when the library changes.
    """
    library = open_library()
    if reset:
        reset_verifiers(library)
    stored, in_force, strictness = library.verifiers(), verifiers_in_force(library), library.settings().strictness
    rows = []
    for name in (speaker.name for speaker in library.speakers()):
        verifier = in_force.get(name, default_verifier(strictness))
        status = "own" if name in in_force else "lapsed" if name in stored else "default"
        if as_json:
            print_json(speaker=name, **vars(verifier), status=status)
        else:
            rows.append((name, verifier.method, figure(verifier.threshold, 2), status))
    print_table(("Speaker", "Method", "Threshold", "Verifier"), rows)
