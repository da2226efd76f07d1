import fnmatch
import tomllib

from tests.support import ROOT


def test_the_wheel_is_told_of_every_package_and_data_file():
    """setuptools cannot find packages under a mapped folder, so they are listed by hand."""
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    files = [
        path.relative_to(ROOT)
        for top in ("api", "graph", "loaders")
        for path in (ROOT / top).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    packages = {path.parent for path in files if path.suffix == ".py"}
    assert {"citewalk", *(".".join(("citewalk", *p.parts)) for p in packages)} == set(
        config["packages"]
    )
    for path in (path for path in files if path.suffix != ".py"):
        inside = path.relative_to(next(folder for folder in path.parents if folder in packages))
        assert any(fnmatch.fnmatch(inside, pattern) for pattern in config["package-data"]["*"]), (
            path
        )
