"""Schemathesis, against a real server and the OpenAPI document that it serves."""

import json
import subprocess
import sys

import httpx
import pytest

from tests.support import WIDE_LIBRARY

CHECKS = "not_a_server_error,response_schema_conformance"


@pytest.fixture(autouse=True)
def no_rate_limits(data_dir, monkeypatch):
    """Or most requests would end at a 429."""
    for name in ("REQUESTS_PER_MINUTE", "UPLOADS_PER_HOUR"):
        monkeypatch.setenv(f"BIBSCOUT_{name}", "1000000")


@pytest.mark.acceptance
@pytest.mark.on_both_databases
def test_no_request_gives_a_500_or_a_reply_of_another_shape(instance, serve, tmp_path):
    service = serve()
    library = service.upload(WIDE_LIBRARY)
    auth = f"Bearer {library['token']}"
    with httpx.Client(headers={"Authorization": auth}) as api:
        main = api.get(library["links"]["library"] + "/lists").json()["items"][0]
        paper = api.get(library["links"]["recommendations"]).json()["items"][0]
    # Real ids, or nearly every request would end at the guard.
    ids = {"library_id": library["id"], "list_id": main["id"], "paper_id": paper["id"]}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n"
        + "".join(f'"path.{name}" = {json.dumps(one)}\n' for name, one in ids.items())
    )
    result = subprocess.run(
        [
            *(
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                f"{service.url}/api/v1/openapi.json",
            ),
            *("--url", service.url, "--header", f"Authorization: {auth}", "--checks", CHECKS),
            *("--max-examples", "100", "--seed", "1", "--phases", "coverage,fuzzing"),
            *("--exclude-name", "DELETE /api/v1/libraries/{library_id}", "--no-color"),
            # These would remove the catalogue, or make the server contact made-up addresses.
            *("--exclude-path-regex", "^/api/v1/sources"),
            *("--suppress-health-check", "all", "--request-timeout", "60"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    print(result.stdout[-3000:])
    assert result.returncode == 0, result.stdout + result.stderr
    assert httpx.get(library["links"]["library"], headers={"Authorization": auth}).is_success
