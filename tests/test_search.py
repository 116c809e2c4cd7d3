"""Technical terms, Chinese, Japanese and Korean are found as written, on every store."""

import random

import pytest
from made_up import write_lines
from test_formats import old, old_cluster, old_file  # noqa: F401
from test_store_contract import found

import weaksignal
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster.texts import Texts
from weaksignal.indexer.text import east_asian
from weaksignal.settings import Translation

TEXTS = {
    "c": "Vitamin C is in the net, says R. D. Smith of the C compiler group.",
    "c++": "It is old. The C++ compiler is fast.",
    "c++11": "We wrote it in c++11 and built it with g++.",
    "c#": "R&D moved from C# to F#.",
    ".net": "They run ASP.NET on the servers.",
    "zh": "程序无法打开。请使用GPU检查配置文件。",
    "folder": "这个文件夹里面没有东西。",
    "apart": "这是一篇中文,件数还不清楚。",
    "quoted": "The menu of the program says 文件 and nothing else to the user.",
    "ja": "設定ファイルをC++で開けません。",
    "ko": "설정 파일을 GPU에서 열 수 없습니다.",
    "ko apart": "전파 일부가 도시에서 사라졌습니다.",
}
HITS = {
    "C++": ["c++", "c++11", "ja"],
    "c++": ["c++", "c++11", "ja"],
    "C++11": ["c++11"],
    "G++": ["c++11"],
    "C#": ["c#"],
    "f#,": ["c#"],
    "r&d": ["c#"],
    ".NET": [".net"],
    '"C++ compiler"': ["c++"],
    "compilers -C++": ["c"],
    "compilers C++": ["c++"],
    "文件": ["folder", "quoted", "zh"],
    "文件 -文件夹": ["quoted", "zh"],
    "夹": ["folder"],
    "检查配置": ["zh"],
    "ファイル": ["ja"],
    "파일": ["ko"],
    "gpu": ["ko", "zh"],
    "GPU 文件": ["zh"],
    "文件 -GPU": ["folder", "quoted"],
    '"100% 文件"': [],
    "C# OR .NET OR vitamins": [".net", "c", "c#"],
    "compiler C++ OR vitamin": ["c", "c++"],
    "ファイル OR gpu -C++": ["ko", "zh"],
}
COMMON = ["城市", "报告", "问题", "孩子", "早晨", "答案", "街道", "房子", "朋友", "星期", "天气"]
SUBJECTS = {
    "医院 医生 病人 疾病 血液 药物 手术 治疗 心脏 病毒 诊所 癌症 诊断 护士": 150,
    "价格 市场 债务 利润 信贷 经济 贸易 工资 货币 资本 投资 预算 公司 合同": 136,
    "音乐 歌曲 吉他 钢琴 舞蹈 旋律 乐队 歌手 歌剧 节奏 合唱 专辑 乐器 演出": 14,
}


@pytest.fixture
def released():
    return "format-1"


def chinese(tmp_path):
    """Made up, with one small theme."""
    rng = random.Random(0)
    texts = [
        "".join(
            "{}和{}都是{}的{}。".format(*rng.sample(words.split(), 3), rng.choice(COMMON))
            for _ in range(3)
        )
        for words, count in SUBJECTS.items()
        for _ in range(count)
    ]
    records = [{"id": f"zh{number}", "text": text} for number, text in enumerate(texts)]
    return write_lines(tmp_path / "zh.jsonl", records), records


def has_music(run):
    music = set(list(SUBJECTS)[-1].split())
    return any(len(music.intersection(theme.terms)) >= 8 for theme in run.of_class("weak"))


def test_literals_are_searched_whole(any_store, tmp_path):
    records = [{"id": name, "text": text} for name, text in TEXTS.items()]
    weaksignal.index(any_store, write_lines(tmp_path / "d.jsonl", records))
    assert {query: found(any_store, query) for query in HITS} == HITS
    sentences = {hit.sentence for hit in weaksignal.search(any_store, '"C++ compiler"')}
    sentences |= {hit.sentence for hit in weaksignal.search(any_store, "配置")}
    assert sentences == {"The C++ compiler is fast.", "请使用GPU检查配置文件。"}


def test_chinese_gives_themes_with_words_for_terms(any_store, tmp_path):
    source, records = chinese(tmp_path)
    run = weaksignal.scan(any_store, source).run
    assert has_music(run)
    assert not any("reindex" in note for note in run.notes)
    for word in ("音乐", "乐", "都是音"):
        having = sorted(record["id"] for record in records if word in record["text"])
        assert found(any_store, word, limit=300) == having
    with open_store(any_store) as store, store.corpus() as corpus:
        sentences = corpus.sentence_counts(corpus.sentences.document >= 0)
        assert (corpus.sentences.by_document(sentences) != corpus.counts).nnz == 0


def test_what_format_1_stored_is_searched_and_reindex_cuts_it(old, tmp_path, monkeypatch):  # noqa: F811
    source, records = chinese(tmp_path)
    row = Texts._row
    with monkeypatch.context() as as_format_1:
        as_format_1.setattr(east_asian, "cut", lambda text, language=None: text)
        as_format_1.setattr(Texts, "_row", lambda *given: row(*given) | {"literals": None})
        more = [{"id": name, "text": TEXTS[name]} for name in ("c", "c++")]
        weaksignal.index(old, write_lines(tmp_path / "more.jsonl", more))
        weaksignal.index(old, source)
    study = old.model_copy(update={"language": "zh", "translation": Translation(translator="none")})
    is_file = not old.store.startswith("http")
    assert found(old, "C++") == ["c++"]
    assert any("reindex" in note for note in weaksignal.analyze(study).notes) == is_file

    weaksignal.reindex(old)
    having = sorted(record["id"] for record in records if "音乐" in record["text"])
    assert found(old, "音乐", limit=300) == having
    run = weaksignal.analyze(study)
    assert not any("reindex" in note for note in run.notes)
    assert has_music(run)
