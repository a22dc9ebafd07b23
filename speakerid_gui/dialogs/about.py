"""The Help menu's pages."""

from PySide6.QtWidgets import QMessageBox, QWidget

_ABOUT = """
<h2>SpeakerID {version}</h2>
<p>Learns voices and tells who is speaking. It works offline, and your recordings never leave this computer.</p>
<p>It cannot tell a live voice from a replayed or cloned one, so it is no lock and no forensic evidence.</p>
<p><b>Methods</b> after Kurematsu and others, and after Bagul and Shastri.</p>
<p><b>Demo voices</b> from the Asterisk core sounds: Allison Smith and June Wallack (CC BY-SA 3.0); Carlo Flora, and
a voice provided by Maxim Topal (CC BY 3.0).</p>
<p><b>Background model</b> trained on public speech corpora, which are credited in the manual.</p>
<p><b>Built with</b> Qt and PySide6, pyqtgraph, NumPy, SciPy, PortAudio and sounddevice, FFmpeg and PyAV, libsndfile
and soxr. SpeakerID's own source is under the MIT licence.</p>
"""
_IN_THE_PLOTS = {
    "Drag": "Select",
    "Click": "Place the cursor; in the lane, hear that stretch",
    "Wheel": "Zoom",
    "Shift+wheel, right drag": "Pan",
    "Space": "Play the selection, or from the cursor",
    "Left, Right": "Move the cursor; with Shift, select",
}


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    QMessageBox.about(parent, "About SpeakerID", _ABOUT.format(version=version("speakerid")))


def show_shortcuts(parent: QWidget) -> None:
    rows = "".join(f"<tr><td><b>{how}</b>&nbsp;&nbsp;</td><td>{what}</td></tr>" for how, what in _IN_THE_PLOTS.items())
    QMessageBox.about(parent, "Mouse and keys", f"<h3>In the plots</h3><table cellspacing='4'>{rows}</table>")
