from photoorg.gui.services.settings import load_preferences, save_preferences
from photoorg.gui.state.preferences import Preferences, Theme


def test_preferences_come_back_from_their_file(tmp_path):
    preferences = Preferences(theme=Theme.DARK, newest_first=True, row_height=90, export_folder="/a, b/é")
    save_preferences(preferences, tmp_path / "window.ini")
    assert load_preferences(tmp_path / "window.ini") == preferences
    assert {"theme=dark", "newest_first=true", "view=timeline"} <= set((tmp_path / "window.ini").read_text().split())


def test_a_value_that_makes_no_sense_is_the_default():
    texts = {"theme": "plaid", "inspector": "perhaps", "row_height": "-1", "top_photo": "9" * 10, "unknown": "1"}
    assert Preferences.from_texts(texts) == Preferences()
