import pytest
from project import Project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A project after one whole run. Tests read it, and change only copies."""
    project = Project.create(tmp_path_factory.mktemp("finished"))
    project.first_run = project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "project")


@pytest.fixture
def fresh(tmp_path):
    return Project.create(tmp_path / "project")
