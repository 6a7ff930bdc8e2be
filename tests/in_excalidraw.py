"""Runs Excalidraw's own code on a scene, in a browser that may load nothing but local files."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

_PAGE = """<!doctype html><meta charset="utf-8"><title></title>
<meta http-equiv="Content-Security-Policy" content="default-src file: data: blob: 'unsafe-inline' 'unsafe-eval'">
<link rel="stylesheet" href="editor.css"><body style="margin: 0"><div id="editor" style="height: 100vh"></div>
<script>Object.assign(window, {settings})</script><script src="editor.js"></script>"""


class Excalidraw:
    def __init__(self, modules, browser, folder):
        self.modules, self.browser, self.folder = Path(modules), browser, folder
        subprocess.run(
            [
                self.modules / ".bin" / "esbuild",
                "--bundle",
                "--conditions=production",
                "--loader:.woff2=empty",
                "--external:@excalidraw/mermaid-to-excalidraw",
                '--define:process.env.NODE_ENV="production"',
                f"--outfile={folder / 'editor.js'}",
            ],
            input=(Path(__file__).parent / "drag_in_excalidraw.js").read_bytes(),
            cwd=self.modules.parent,
            capture_output=True,
            check=True,
        )

    def drag(self, scene, grip, shift):
        """The elements afterwards, by id. The window is left in shot.png."""
        settings = {
            "SCENE": scene.decode(),
            "GRIP": [grip.real, grip.imag],
            "SHIFT": [shift.real, shift.imag],
            "EXCALIDRAW_ASSET_PATH": (self.modules / "@excalidraw/excalidraw/dist/prod").as_uri() + "/",
        }
        page = self.folder / "page.html"
        page.write_text(_PAGE.format(settings=json.dumps(settings).replace("<", "\\u003c")))
        options = ["--allow-file-access-from-files", "--window-size=1900,1100", "--virtual-time-budget=8000"]
        options += [f"--user-data-dir={self.folder}/profile", f"--screenshot={self.folder}/shot.png", "--dump-dom"]
        shown = subprocess.run([*self.browser, *options, page.as_uri()], capture_output=True, text=True, timeout=180)
        elements = json.loads(unquote(re.search("<title>(.*?)</title>", shown.stdout)[1]))
        return {element["id"]: element for element in elements}
