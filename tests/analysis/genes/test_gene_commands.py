def test_genes_from_standard_input(cli, tiny):
    done = cli(tiny, "genes", "-", "--format", "json", stdin="gene\tfold\nsd1\t2\nnothing\t3\n")
    rows = [(row["input"], row["id"], row["msu"], row["symbol"], row["fold"]) for row in done.json()]
    assert rows == [("sd1", "Os01g0100200", ["LOC_Os01g01020"], "SD1", "2"), ("nothing", None, [], None, "3")]
    assert "1 name(s) fit no gene" in done.stderr


def test_trait_says_how_it_read_the_name(cli, tiny):
    done = cli(tiny, "trait", "稻瘟病", "NOT", "plant", "height")
    assert "rice blast disease response (TO:0000074), with 1 narrower" in done.stderr
    assert "Pi9" in done.stdout
    assert "D61" not in done.stdout


def test_path_in_words(cli, tiny):
    assert "LEA9 -HAS_DOMAIN-> Dehydrin <-HAS_DOMAIN- WSI18" in cli(tiny, "path", "LEA9", "WSI18").stdout


def test_candidates(cli, tiny):
    done = cli(tiny, "candidates", "chr1:25000", "--window", "6kb", "--trait", "drought")
    assert "IRGSP-1.0" in done.stderr
    assert "Curated for drought tolerance" in done.stdout
    refused = cli(tiny, "candidates", "chr13:1-2Mb")
    assert (refused.returncode, "no chromosome 13" in refused.stderr) == (2, True)


def test_enrich_with_a_plot(cli, tiny, tmp_path):
    done = cli(tiny, "enrich", "RAB16A，D61", "--plot", tmp_path / "dots.svg", "--format", "json")
    assert done.json()[0]["id"] == "TO:0006001"
    assert "salt tolerance (TO:0006001)" in (tmp_path / "dots.svg").read_text(encoding="utf-8")
