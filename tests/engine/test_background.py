import pytest

from engine import Library, Recogniser, SpeakerIdError
from engine.models.robust.background import PATH_VARIABLE, background_digest


def test_a_users_own_background_model_rebuilds_the_speakers(speakerid, shared, enrolled, demo, tmp_path, monkeypatch):
    for kind, pattern, step in (("speakers", "background/librispeech-*", 9), ("noise", "noise/*-1-*", 12)):
        (tmp_path / kind).mkdir()
        for path in sorted(shared.glob(f"speech/{pattern}"))[::step]:
            (tmp_path / kind / path.name).symlink_to(path)
    speakerid("train-background", tmp_path / "speakers", tmp_path / "noise", tmp_path / "own.npz")

    with Library(enrolled) as library:
        shipped, before = background_digest(), Recogniser(library).identify(demo / "identify/carlo-1.opus").verdict
        monkeypatch.setenv(PATH_VARIABLE, str(tmp_path / "own.npz"))
        after = Recogniser(library).identify(demo / "identify/carlo-1.opus").verdict
    assert background_digest() != shipped
    assert next(iter(after.scores)) == "Carlo"
    assert after.scores != pytest.approx(before.scores)


def test_too_few_speakers_are_refused(speakerid, demo, tmp_path):
    result = speakerid("train-background", demo / "enrol", demo / "identify", tmp_path / "own.npz", status=1)
    assert "at least 24 speakers" in result.stderr


def test_a_file_that_is_no_background_model_is_refused(tmp_path, monkeypatch):
    (tmp_path / "notes.npz").write_text("notes")
    monkeypatch.setenv(PATH_VARIABLE, str(tmp_path / "notes.npz"))
    with pytest.raises(SpeakerIdError, match=r"notes\.npz"):
        background_digest()
