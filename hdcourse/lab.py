"""JupyterLab, opened on a course folder."""

import os
from pathlib import Path

from hdcourse.folder import notebooks


def launch(folder: Path, jupyter_options: list[str]) -> None:
    """Serve the folder, open at its first lecture, until it is stopped."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    first = notebooks(Path("lectures"))[:1]
    options = [f"--LabApp.default_url=/lab/tree/{path.as_posix()}" for path in first]
    if not any("root_dir" in option or "notebook-dir" in option for option in jupyter_options):
        options.append(f"--ServerApp.root_dir={Path.cwd()}")  # whatever the user's config says
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in jupyter_options:
        options.append("--allow-root")  # the only user that most containers have
    LabApp.launch_instance(argv=options + jupyter_options)
