import subprocess
import winreg

import pytest

from tests.client.session.test_route import http, proxy
from tests.worlds import configure, running
from warpgarden_client import Disconnected, connect

INTERNET_SETTINGS = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"


async def test_the_proxy_in_windows_settings_is_used(world, monkeypatch):
    monkeypatch.setattr("urllib.request.getproxies_environment", dict)
    async with proxy(http, world) as (address, asked):
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, INTERNET_SETTINGS) as settings:
            winreg.SetValueEx(settings, "ProxyServer", 0, winreg.REG_SZ, address)
            winreg.SetValueEx(settings, "ProxyEnable", 0, winreg.REG_DWORD, 1)
            try:
                async with connect("garden.example", name="ada"):
                    assert asked == ["garden.example:7470"]
            finally:
                winreg.SetValueEx(settings, "ProxyEnable", 0, winreg.REG_DWORD, 0)


async def test_windows_refuses_a_hosts_own_certificate_until_it_is_named(folder, monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    (folder / "empty.cnf").touch()
    make = "openssl req -x509 -config empty.cnf -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    subprocess.run(f"{make} -addext subjectAltName=IP:127.0.0.1", cwd=folder, check=True, capture_output=True)
    configure(folder, 'network = { certificate = "cert.pem", key = "key.pem" }')
    async with running(folder) as world:
        with pytest.raises(Disconnected, match="not trusted"):
            await world.join("ada")
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "cert.pem"))
        assert await (await world.join("ada")).command("/who") == "ada in lab"
