"""The launchers' installer, with the slow steps replaced."""

import subprocess

import pytest

from launchers import start


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Each command that would have installed turnto."""
    project = tmp_path / "project"
    (project / "src").mkdir(parents=True)
    (project / "pyproject.toml").write_text("")
    commands = []

    def create(folder, **_):
        for python in ("bin/python", "Scripts/python.exe"):
            (folder / python).parent.mkdir(parents=True, exist_ok=True)
            (folder / python).touch()

    monkeypatch.setattr(start, "PROJECT", project)
    monkeypatch.setattr(start, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(start.venv, "create", create)
    monkeypatch.setattr(start.subprocess, "run", lambda command, check: commands.append(command))
    return commands


def test_it_installs_from_its_own_folder_once_for_each_edition(installs):
    start.installed_python()
    start.installed_python()
    assert [command[-1] for command in installs] == [start.PROJECT]
    (start.PROJECT / "src/new.py").write_text("changed = True")
    start.installed_python()
    assert len(installs) == 2


def test_a_failed_installation_is_explained_and_tried_again(installs, monkeypatch):
    def fail(command, check):
        raise subprocess.CalledProcessError(1, "pip")

    with monkeypatch.context() as offline:
        offline.setattr(start.subprocess, "run", fail)
        with pytest.raises(SystemExit, match="could not be installed"):
            start.main()
    start.installed_python()
    assert len(installs) == 1
