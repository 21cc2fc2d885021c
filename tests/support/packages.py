"""Games as installed packages, which a test can remove, break and restart the site over."""

import shutil
import sys
from importlib import invalidate_caches
from pathlib import Path

from pbem.gamekit.registry import fingerprint
from pbem.games import all_games

NIM = (Path(__file__).parent / "nim.py").read_text()


class Packages:
    def __init__(self, folder):
        self.folder = folder
        self._modules = set()

    def install(self, module, source=None, key="nim"):
        """Without a source, the module's folder must be there already."""
        self._modules.add(module)
        if source is not None:
            (self.folder / module).mkdir(parents=True, exist_ok=True)
            (self.folder / module / "__init__.py").write_text(source)
        (info := self.folder / f"{module}-1.dist-info").mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[pbem.games]\n{key} = {module}:GAME\n")
        self.forget()

    def remove(self, module):
        for name in (module, f"{module}-1.dist-info"):
            shutil.rmtree(self.folder / name)
        self.forget()

    def forget(self):
        """As a restart would."""
        for module in [name for name in sys.modules if name.partition(".")[0] in self._modules]:
            del sys.modules[module]
        invalidate_caches()
        all_games.cache_clear()
        fingerprint.cache_clear()
