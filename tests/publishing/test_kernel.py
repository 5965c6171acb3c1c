"""A student's edits to a real chapter, in a kernel that stays alive between runs."""

import json
import sys

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

import stylelib as sl
from tests.chapters.running import code_cells

KAPPA = "kappa: float = 0.25"


class Student:
    """Runs the opening of The frontier, as Run All does: from the top, until a cell fails."""

    def __init__(self, client):
        cells = [source for source, _ in code_cells("frontier")]
        last = next(place for place, cell in enumerate(cells) if "means=means" in cell)
        self.cells, self.client = cells[: last + 1], client

    def edit(self, old, new):
        assert any(old in cell for cell in self.cells)
        self.cells = [cell.replace(old, new) for cell in self.cells]

    def run(self, cells=None):
        """The error that stopped the run, or else Cap's synchrony in the table `means`."""
        shown = []
        for cell in cells or self.cells:
            reply = self.client.execute_interactive(cell, output_hook=shown.append, timeout=120)
            if reply["content"]["status"] == "error":
                return reply["content"]["evalue"]
        kept = (m["content"].get("metadata", {}).get("stylelib", {}).get("table") for m in shown)
        for table in (table for table in kept if table and table["name"] == "means"):
            (cap,) = (row for row in json.loads(table["rows"]) if row[0] == "cap")
            return cap[table["columns"].index("synchrony")]


@pytest.fixture
def student(no_data):
    class Manager(KernelManager):
        kernel_spec = KernelSpec(
            argv=[sys.executable, "-m", "ipykernel", "-f", "{connection_file}"]
        )

    manager = Manager()
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=120)
    yield Student(client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def on_the_study(policy):
    result = sl.replay(sl.load("study"), policy, protocol="published")
    return pytest.approx(result.summary().synchrony[0])


def test_a_slip_stops_a_fresh_kernel_and_the_mended_cell_runs(student):
    student.edit(KAPPA, "kapa: float = 2.0")
    assert "kappa" in student.run()
    student.edit("kapa: float = 2.0", "kappa = 2")
    student.run()  # This may be refused, for the stray name that is still in the kernel.
    assert student.run() == on_the_study("cap:kappa=2")


def test_a_print_and_an_exercise_that_sets_parameters_are_no_mistakes(student):
    student.edit(KAPPA, "print('mine')\nkappa = 2.0")
    assert student.run() == on_the_study("cap:kappa=2")
    student.run(['dataset = "duo"\nseed = 3\nkappas = 7'])
    assert student.run() == on_the_study("cap:kappa=2")


def test_an_edit_to_the_open_analysis_changes_the_table(student):
    student.edit("sl.policies.paper(**settings)", "sl.policies.paper(kappa=4 * kappa)")
    assert student.run() == on_the_study("cap:kappa=1")
