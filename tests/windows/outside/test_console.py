from tests.processes import succeed


def test_pipes_carry_utf8_even_after_powershells_mark(folder):
    printed = succeed("console", "--world", folder, input="\ufeff/invite Zoë\n/invite Зоя\n")
    assert "Zoë" in printed and "Зоя" in printed
