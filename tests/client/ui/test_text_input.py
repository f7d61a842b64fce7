from warpgarden_client.ui.text_input import TextInput


def test_it_edits_at_its_caret_composes_accents_and_keeps_its_length():
    text_input = TextInput(6, "caf!")
    text_input.move_to(3)
    for piece in ("e", "\u0301", "\r", "s and more"):
        text_input.type(piece)
    assert text_input.text == "cafés!"
    text_input.erase(-1)
    text_input.erase(1)
    assert (text_input.text, text_input.caret) == ("café", 4)


def test_what_is_typed_takes_the_selections_place_even_in_a_full_box():
    text_input = TextInput(7, "one two")
    text_input.select(3, 0)
    text_input.type("\r")  # which Enter sends
    assert text_input.selected == "one"
    text_input.type("seven")
    assert (text_input.text, text_input.selection) == ("sev two", (3, 3))


def test_the_caret_steps_over_whole_words_and_whole_emoji():
    text_input = TextInput(40, "it's, naïve 👩🏽\u200d🌾")
    assert text_input.next_letter(-1) == 12
    stops = []
    for way in (-1, -1, -1, 1, 1, 1):
        text_input.move_to(text_input.next_word(way))
        stops.append(text_input.caret)
    assert stops == [6, 0, 0, 4, 11, 16]
