import subprocess
import sys
from importlib import import_module

import pytest

from stylelib import moved


@pytest.mark.parametrize(("old", "new"), moved.MODULES.items())
def test_an_old_path_is_the_very_module(old, new):
    assert import_module(f"stylelib.{old}") is import_module(f"stylelib.{new}")
    assert import_module(f"stylelib.{old}").__spec__.name == f"stylelib.{new}"


@pytest.mark.parametrize(("old", "new"), moved.NAMES.items())
def test_an_old_name_is_the_very_function(old, new):
    found = [
        getattr(import_module(f"stylelib.{m}"), n)
        for m, n in (p.rsplit(".", 1) for p in (old, new))
    ]
    assert found[0] is found[1]


def test_every_way_of_importing_an_old_path_works_first_thing():
    code = (
        "from stylelib.frontier import recommend; import stylelib.stage;"
        "from stylelib import space; import stylelib; stylelib.errors.warn; stylelib.stage.prepare"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    with pytest.raises(ModuleNotFoundError):
        import_module("stylelib.nowhere")
