import httpx
import pytest

from samewise import InputError
from samewise.ui.web.serving import listen, local_app, serving


@pytest.fixture(scope="module")
def client():
    app = local_app()

    @app.post("/echo")
    def echo(word: str):
        if word == "bad":
            raise InputError("Say a better word.")
        return word

    with (
        listen(None) as listener,
        serving(app, listener) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        yield client


def test_its_own_page_and_plain_programs_are_answered(client):
    origin = f"http://127.0.0.1:{client.base_url.port}"
    for headers in ({}, {"Origin": origin}, {"Host": "localhost:9000"}):
        response = client.post("/echo?word=hi", headers=headers)
        assert response.json() == "hi"
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.post("/echo?word=hi", headers=headers).status_code == 403


def test_bad_input_is_a_400_with_its_words(client):
    response = client.post("/echo?word=bad")
    assert (response.status_code, response.json()) == (400, {"detail": "Say a better word."})


def test_no_page_documents_it(client):
    assert {client.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")} == {404}


def test_it_listens_on_loopback_and_names_a_port_in_use():
    with listen(None) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(InputError, match=f"Cannot listen on port {port}"):
            listen(port)
