from warpgarden_client.input.move_look import MoveLook
from warpgarden_client.session.world.controls import Controls
from warpgarden_client.settings.settings import Preferences, Settings


def test_sensitivity_and_inverted_y_apply_to_the_mouse():
    def turn(**settings):
        move_look = MoveLook(controls := Controls(), Preferences(Settings(**settings)))
        controls.aim(0, 0)
        move_look.move_mouse(100, 100)
        return controls.yaw, controls.pitch

    assert (turn(), turn(sensitivity=2.0, invert_y=True)) == ((-15, 15), (-30, -30))
