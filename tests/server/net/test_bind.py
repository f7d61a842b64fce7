from warpgarden_server.net.bind import urls, worth_giving


def test_friends_are_given_the_addresses_that_another_machine_could_use():
    found = ["fe80::1", "2001:db8::5", "127.0.0.1", "::1", "192.0.2.7", "169.254.3.3"]
    assert urls(worth_giving(found, {4, 6}), 7) == ["ws://127.0.0.1:7", "ws://192.0.2.7:7", "ws://[2001:db8::5]:7"]
    assert worth_giving(found, {4}) == ["127.0.0.1", "192.0.2.7"]
