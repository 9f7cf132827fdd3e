"""The Zotero plugin, as the file that Zotero installs."""

import io
import zipfile
from pathlib import Path

_SERVER = Path(__file__).parents[1]
_ONLY_FOR_TYPE_CHECKS = {"tsconfig.json", "types.d.ts"}


def plugin_xpi() -> bytes:
    # The wheel has the folder inside this package, and a checkout has it beside.
    installed = _SERVER / "zotero-plugin"
    folder = installed if installed.is_dir() else _SERVER.parent / "zotero-plugin"
    xpi = io.BytesIO()
    with zipfile.ZipFile(xpi, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(folder.rglob("[!.]*")):
            if file.is_file() and file.name not in _ONLY_FOR_TYPE_CHECKS:
                archive.write(file, file.relative_to(folder))
    return xpi.getvalue()
