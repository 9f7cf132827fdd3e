from seeds import download
from tests.seeds.fetching import fetch
from tests.support import LIST_PATH, invented_papers

PAPERS = invented_papers()[:4]


def test_offline_stops_a_redirect_that_would_leave_the_machine(site):
    def redirect(request):
        request.send_response(302)
        request.send_header("Location", "http://elsewhere.invalid/")
        request.end_headers()

    site.files[LIST_PATH] = redirect
    assert fetch(site.url + LIST_PATH)[1] == ["downloads are switched off by BIBSCOUT_OFFLINE"]


def test_a_download_has_a_size_limit(site, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 100)
    site.list_on_site(PAPERS)
    assert "is larger than" in fetch(site.url + LIST_PATH)[1][0]
