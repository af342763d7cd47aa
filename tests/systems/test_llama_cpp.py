import shutil

import pytest

from tests.real_servers import check_server, llama_server


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH")
def test_llama_cpps_server(bench, tmp_path):
    with llama_server(tmp_path) as url:
        engine = check_server(bench, url)
    assert (engine["server"], engine["isolates_cache"]) == ("llamacpp", False)
