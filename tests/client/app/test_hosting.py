from warpgarden_client.app.hosting import leaving_warning


def test_the_warning_names_the_guests_and_counts_a_crowd():
    assert leaving_warning(["bob"]).startswith("bob is still playing")
    assert leaving_warning(["bob", "eve", "안나"]).startswith("bob, eve and 안나 are still playing")
    assert leaving_warning(list("abcdefghijk")).startswith("a, b, c, d, e, f, g, h and 3 more are")
