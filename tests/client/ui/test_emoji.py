from warpgarden_assets import EMOJI_FONT
from warpgarden_client.render.text import fonts


def test_labels_have_a_picture_for_each_emoji_and_none_for_a_skin_tone(context):
    from warpgarden_client.ui import typeface

    glyphs, _ = typeface.font(11).get_glyphs("🦊🥳\U0010fffe")
    assert len({bytes(it.get_image_data().get_data()) for it in glyphs}) == 3
    assert typeface.offsets("👍🏽", 11)[-1] == typeface.offsets("👍", 11)[-1] > 0


def test_signs_fall_back_on_the_games_own_emoji():
    assert fonts.files()[-1] == str(EMOJI_FONT)
    assert all(fonts.has(fonts.file_for(it), it) for it in "🦊🥳🎉")
