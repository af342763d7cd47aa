from tests.real_servers import check_server, vllm_server


def test_vllms_server(bench, tmp_path):
    with vllm_server(tmp_path) as url:
        engine = check_server(bench, url)
    assert (engine["server"], engine["isolates_cache"]) == ("vllm", True)
