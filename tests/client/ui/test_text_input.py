from warpgarden_client.ui.text_input import TextInput


def test_it_edits_at_its_caret_composes_accents_and_keeps_its_length():
    text_input = TextInput(6, "caf!")
    text_input.move(-1)
    for piece in ("e", "\u0301", "\r", "s and more"):
        text_input.type(piece)
    assert text_input.text == "cafés!"
    text_input.erase(-1)
    text_input.erase(1)
    assert (text_input.text, text_input.caret) == ("café", 4)
