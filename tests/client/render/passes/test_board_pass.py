from tests.client.mechanisms import having
from tests.client.pictures import SIZE, looking
from tests.scenes import end, linked, planet, room
from warpgarden_client.render.scene import Scene, Scores
from warpgarden_client.render.view_tree import build_view_tree
from warpgarden_shared.zones.climate import Sky

FRONT, BACK = (looking("lab", (0, 1.5, it), (0, 1.5, 0)) for it in (-2, 2))


def ink(picture):
    """The cream pixels in the middle of a picture."""
    return picture[30:78, 60:132].min(axis=2) > 200


def test_a_sign_reads_from_left_to_right_on_both_sides(draw):
    zone = having(room(), "sign", text="M....")
    for camera in (FRONT, BACK):
        letters = ink(draw(Scene({"lab": zone}, camera)))
        assert letters[:, :36].sum() > 2 * letters[:, 36:].sum() > 0


def test_a_sign_can_be_read_through_a_portal_at_night(draw):
    lab, moon = room((8, 6, 8)), having(planet(), "sign", (0, 20, 0), text="MMM")
    ends = end(lab, (0, 2, 4), (0, 0, -1), (0, 1, 0)), end(moon, (0, 22, -1.5), (0, 0, 1), (0, 1, 0))
    atlas, camera = linked({"lab": lab, "moon": moon}, *ends), looking("lab", (0, 1.5, 3.4), (0, 1.5, 4))
    letters = ink(draw(Scene(atlas, camera, skies={"moon": Sky(hour=0, night=1)})))
    assert 0.03 < letters.mean() < 0.5


def test_a_scoreboard_shows_the_course_that_it_names_or_else_its_own(draw):
    own, other = having(room(), "scoreboard"), having(room(), "scoreboard", course="maze")
    scores = {"lab": Scores("Dash", note="MMM MMM")}
    assert [ink(draw(Scene({"lab": it}, FRONT, scores=scores))).any() for it in (own, other)] == [True, False]


def test_lettering_is_spread_over_frames_and_textures_are_bounded(context, monkeypatch):
    from warpgarden_client.render.budget import Budget
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.passes import board_pass
    from warpgarden_client.render.zone.boards import Boards

    monkeypatch.setattr(board_pass, "MAX_TEXTURES", 3)
    boards = board_pass.BoardPass(budget := Budget())

    def frame(seconds, *texts):
        zone = room()
        for number, text in enumerate(texts):
            zone = having(zone, "sign", (0, 0, number), text=text)
        budget.begin_frame(seconds)
        boards.begin_frame()
        view = build_view_tree({"lab": zone}, FRONT, 1, 0)
        render_to_image(SIZE, lambda: boards.draw(Scene({"lab": zone}, FRONT), view, Boards(zone)))
        return [text for text, _ in boards._textures]

    assert frame(0.01, long := "many words " * 17 + "end") == []
    assert frame(0, long, "b", "c", "d") == frame(0, long, "b", "c", "d") == [long, "b", "c"]
    frame(0)
    assert frame(0, "d") == ["b", "c", "d"]
