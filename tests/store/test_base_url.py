def test_a_cluster_remembers_a_base_url(remote, write):
    remote.add(write("docs/a.md", "# A\n\n## B\n\n## B\n\n$x=1$"), base_url="https://a.example")
    remote.add(write("docs/b.md", "$y=2$"))
    links = [hit.link for hit in remote.search("x=1")]
    assert links == ["https://a.example/a/#b_1", "https://a.example/b/"]
    remote.add("docs", base_url="")
    assert remote.search("x=1")[0].link is None
