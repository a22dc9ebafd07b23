"""Managing speakers and libraries."""

import pytest

from engine.library.library import Library


@pytest.fixture
def user(demo_user):
    demo_user.click_row(demo_user.window.speakers.list, 1)
    return demo_user


def test_search(user):
    user.window.speakers.search.setText("JU")
    assert user.speakers == ["June"]


def test_rename_refuses_a_bad_name_in_place(user):
    user.will_type("unknown")
    user.will_type("Zeno")
    user.menu("Edit", "Selected", "Rename")
    assert user.speakers == ["Allison", "June", "Zeno"]


def test_merge(user):
    user.will_type("june")
    user.will_answer("Merge")
    user.menu("Edit", "Selected", "Merge")
    assert user.speakers == ["Allison", "June"]
    assert user.session.library.find("June").recordings == 8


def test_delete_asks_first(user):
    for reply, left in (("Cancel", 3), ("Delete", 2)):
        user.will_answer(reply)
        user.menu("Edit", "Selected", "Delete")
        assert len(user.speakers) == left
    assert "Carlo" not in user.speakers


def test_the_speaker_s_page(virtual_microphone, user):
    user.click(user.window.speakers.page_button)
    page = user.window.speakers.page
    assert page.name.text() == "Carlo"
    assert "median" in page.portrait.pitch_note.text()
    user.pick(page.portrait.features[0], "5")
    assert len(page.portrait.mixture_chart.getPlotItem().items) > 2

    user.click(page.play_button)
    assert user.session.player.playing
    user.will_answer("Remove")
    user.click(page.remove_button)
    assert len(page.recordings.rows) == 3
    user.click(page.view_button)
    assert user.plots.name.text() == "carlo-enrol-2.opus"
    assert user.identify.enrolled_note.isVisible()


def test_speakers_move_to_a_new_library_and_the_old_one_is_recent(user, tmp_path):
    user.will_choose(tmp_path / "carlo")
    user.menu("Edit", "Selected", "Export")
    user.will_choose(tmp_path / "new")
    user.menu("File", "New Library")
    assert user.speakers == []
    user.will_choose(tmp_path / "carlo.speakerid")
    user.menu("File", "Import")
    assert user.speakers == ["Carlo"]
    user.menu("File", "Recent", str(tmp_path / "library"))
    assert len(user.speakers) == 3


def test_a_change_made_elsewhere_is_noticed(user, demo):
    user.drop(demo / "identify/june-1.opus")
    with Library(user.session.library.library.path) as other:
        other.rename("June", "Juno")
    user.wait(lambda: user.headline == "Juno")
    assert "Juno" in user.speakers


def test_a_damaged_library_is_refused_and_the_window_still_works(open_window, demo, tmp_path):
    damaged = tmp_path / "damaged.speakerid"
    damaged.write_bytes(b"not a library" * 100)
    user = open_window(damaged)
    assert "damaged.speakerid" in user.notice
    user.drop(demo / "identify/june-1.opus")
    assert user.plots.isVisible()
    user.train.name.setText("June")
    user.click(user.train.train_button)
    assert "No library is open" in user.notice
    assert damaged.read_bytes() == b"not a library" * 100
