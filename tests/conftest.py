import os

from hypothesis import settings

from foldstudio.base.system import shells

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # Offscreen, Qt finds no fonts there by itself, and every size in the window would be wrong.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + "/Fonts")
# Snapshots and shlex expect POSIX quoting on every system. Tests of the Windows shells switch this back.
shells.ON_WINDOWS = False

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
