from warpgarden_client.settings.quality import quality_of


def test_a_software_renderer_gets_the_low_preset_unless_another_is_chosen():
    software = "llvmpipe (LLVM 15.0.6, 256 bits)"
    assert quality_of("auto", software) == quality_of("low", "") != quality_of("high", software)
    assert quality_of("auto", "AMD Radeon RX 6600") == quality_of("medium", "")
