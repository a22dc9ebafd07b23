"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from speakerid_gui.dialogs.about import show_about, show_shortcuts
from speakerid_gui.dialogs.files import LIBRARY_FORMATS, choose_destination, choose_library
from speakerid_gui.dialogs.settings import edit_settings
from speakerid_gui.export_menu import ExportMenu
from speakerid_gui.preferences import recent_libraries, remember
from speakerid_gui.state.session import Mode
from speakerid_gui.theme import APPEARANCES
from speakerid_gui.wording import caption

if TYPE_CHECKING:
    from speakerid_gui.window import MainWindow

Key = QKeySequence.StandardKey


def build_menus(window: "MainWindow") -> None:
    for title, fill in (("&File", _file), ("&Edit", _edit), ("&View", _view), ("&Sound", _sound), ("&Help", _help)):
        menu = QMenu(title, window)
        window.menuBar().addMenu(menu)
        fill(menu, window)


def _add(menu: QMenu, text: str, act: Callable[[], object], *shortcuts: str | Key) -> QAction:
    action = menu.addAction(text, lambda: act())
    keys = (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in shortcuts)
    # A key given twice, once by the platform, would be ambiguous and do nothing.
    action.setShortcuts(list({key.toString(): key for group in keys for key in group}.values()))
    return action


def _file(menu: QMenu, window: "MainWindow") -> None:
    library, bar = window.session.library, window.workbench.source_bar

    def open_library(path: Path | None, create: bool = False) -> None:
        if path:
            window.session.notices.clear()
            library.open(path, create=create)

    def new_library() -> None:
        open_library(choose_destination(window, "New library", "voices", LIBRARY_FORMATS, replaces=False), create=True)

    def list_recent() -> None:
        recent.clear()
        for path in recent_libraries():
            _add(recent, caption(str(path), 120), partial(open_library, path))

    _add(menu, "&Open Recordings…", bar.open_files, Key.Open)
    _add(menu, "Open &Folder…", bar.open_folder, "Ctrl+Shift+O")
    menu.addMenu(ExportMenu(window.session, window.workbench))
    menu.addSeparator()
    _add(menu, "&New Library…", new_library, "Ctrl+Shift+N")
    _add(menu, "Open &Library…", lambda: open_library(choose_library(window, "Open a library")), "Ctrl+Shift+L")
    recent = menu.addMenu("&Recent Libraries")
    recent.aboutToShow.connect(list_recent)
    _add(menu, "&Import Speakers…", window.speakers.act.import_)
    export_all = _add(menu, "Export &All Speakers…", lambda: window.speakers.act.export(library.names))
    menu.aboutToShow.connect(lambda: export_all.setEnabled(bool(library.speakers)))
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q", Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)


def _edit(menu: QMenu, window: "MainWindow") -> None:
    _add(menu, "&New Speaker", window.new_speaker, Key.New)
    _add(menu, "&Find Speaker", window.speakers.search.setFocus, Key.Find)
    window.speakers.menu.setTitle("Selected S&peaker")
    menu.addMenu(window.speakers.menu)
    menu.addSeparator()
    _add(menu, "Select &All", window.session.viewer.select_all, Key.SelectAll)
    _add(menu, "Select N&othing", window.session.viewer.select_nothing, "Ctrl+Shift+A")
    _add(menu, "&Cancel the Work", window.session.jobs.cancel, "Esc")
    menu.addSeparator()
    settings = _add(menu, "&Settings…", lambda: edit_settings(window.session, window), "Ctrl+,")
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)


def _view(menu: QMenu, window: "MainWindow") -> None:
    def choose_appearance(appearance: str) -> None:
        remember("appearance", appearance)
        window.theme.choose(appearance)

    plots = window.workbench.signal_view
    for mode in Mode:
        _add(menu, f"&{mode.name.title()}", partial(window.session.set_mode, mode), f"Ctrl+{mode + 1}")
    menu.addSeparator()
    _add(menu, "&Zoom In", plots.zoom_in, Key.ZoomIn, "Ctrl+=")
    _add(menu, "Zoom &Out", plots.zoom_out, Key.ZoomOut)
    _add(menu, "Zoom to the &Selection", plots.zoom_to_selection, "Ctrl+E")
    _add(menu, "Show the &Whole Recording", plots.zoom_to_whole, "Ctrl+0")
    menu.addSeparator()
    menu.addMenu(plots.plots_menu)
    appearances, group = menu.addMenu("&Appearance"), QActionGroup(menu)
    for appearance in APPEARANCES:
        action = group.addAction(_add(appearances, f"&{appearance.title()}", partial(choose_appearance, appearance)))
        action.setCheckable(True)
        action.setChecked(appearance == window.theme.appearance)


def _sound(menu: QMenu, window: "MainWindow") -> None:
    session = window.session

    def in_identify(act: Callable[[], None]) -> None:
        session.set_mode(Mode.IDENTIFY)
        act()

    _add(menu, "&Play or Stop", session.toggle_playing, "Space")
    _add(menu, "&Record or Stop", session.toggle_recording, "Ctrl+R")
    _add(menu, "&Listen or Stop", session.toggle_listening, "Ctrl+L")
    _add(menu, "Scan for &Microphones", session.recorder.scan, "F5")
    menu.addSeparator()
    _add(menu, "&Train", window.train, "Ctrl+T")
    _add(menu, "&Identify", partial(in_identify, session.identifying.identify), "Ctrl+I")
    _add(menu, "&Who Spoke When", partial(in_identify, session.identifying.who_spoke_when), "Ctrl+Shift+I")


def _help(menu: QMenu, window: "MainWindow") -> None:
    _add(menu, "Add the &Demo Voices", window.session.try_demo)
    _add(menu, "&Mouse and Keys", partial(show_shortcuts, window), Key.HelpContents)
    _add(menu, "&About SpeakerID", partial(show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)
