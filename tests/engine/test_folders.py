import os
from pathlib import Path

import pytest

from engine.audio.folders import audio_files, speaker_folders, typed_path
from engine.errors import SpeakerIdError


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder / name for name in names]


def test_folders_are_searched_past_the_clutter(tmp_path):
    wanted = make(tmp_path, "a.WAV", "deep/er/b.m4a", "声: 'x'.opus")
    make(tmp_path, ".DS_Store", "._a.WAV", "Thumbs.db", "notes.txt", "__MACOSX/a.wav", ".Trash/old.wav")
    os.mkfifo(tmp_path / "pipe.wav")
    assert audio_files([tmp_path]) == wanted


def test_files_are_kept_as_given_so_that_reading_reports_on_them(tmp_path):
    given = [*make(tmp_path, "no-suffix"), tmp_path / "absent.wav", tmp_path / ("long" * 99)]
    assert audio_files(map(str, given)) == given


def test_links_are_followed_once_and_never_upwards(tmp_path):
    ana, bo, elsewhere = make(tmp_path, "voices/Ana/a.wav", "voices/Bo/b.wav", "disk/c.wav")
    (ana.parent / "self").symlink_to(ana.parent)
    (ana.parent / "up").symlink_to(tmp_path / "voices")
    (ana.parent / "top").symlink_to(tmp_path)
    (ana.parent / "knot").symlink_to(ana.parent / "knot")
    (tmp_path / "voices/again").symlink_to(tmp_path / "voices")
    (bo.parent / "more").symlink_to(elsewhere.parent)
    assert speaker_folders(tmp_path / "voices") == {"Ana": [ana], "Bo": [bo, bo.parent / "more/c.wav"]}
    assert len(audio_files([tmp_path / "voices"])) == 3


def test_only_sub_folders_with_sound_are_speakers(tmp_path):
    (ana, *_) = make(tmp_path, "Ana/2024/a.wav", "Empty/notes.txt", "loose.wav", ".git/x.wav")
    assert speaker_folders(tmp_path) == {"Ana": [ana]}


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SpeakerIdError, match=r"absent.*no such"):
        speaker_folders(tmp_path / "absent")


@pytest.mark.parametrize("text", ["~/a b.wav", ' "~/a b.wav" ', "'~/a b.wav'\n", "“~/a b.wav”"])
def test_typed_paths_lose_their_quotes_and_find_home(text):
    assert typed_path(text) == Path.home() / "a b.wav"


@pytest.mark.parametrize("name", ["'quoted'", "~take.wav", " spaced.wav"])
def test_a_file_that_really_has_such_a_name_is_found(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    make(tmp_path, name)
    assert typed_path(name) == Path(name)
