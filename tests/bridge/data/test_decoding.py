"""From bytes to text: Unicode is always read as such, and what is no text is refused."""

import gzip
import random
import struct

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import weka_bridge as wb
from weka_bridge.data.reading.text import decode

WORDS = [
    ("cp1252", "Größe Länge grün weiß mäßig schön Müller Straße"),
    ("cp1252", "durée catégorie élevé modéré été forêt Besançon après"),
    ("cp1252", "año tamaño región España pequeño Málaga débil médico"),
    ("cp1252", "preço região situação não médio ótimo péssimo três"),
    ("cp1252", "størrelse område blå rød grønn Tromsø dårlig vær"),
    ("cp1250", "wielkość płeć Łódź żółty mały duży średni mężczyzna"),
    ("cp1250", "výška třída žlutý červený střední malý žena špatný"),
    ("cp1254", "yaş sınıf ağırlık küçük büyük kadın hayır yeşil"),
    ("cp1251", "возраст класс размер высокий низкий средний красный"),
    ("cp1253", "ηλικία κατηγορία μέγεθος υψηλό χαμηλό κόκκινο πράσινο"),
    ("cp1255", "גיל סוג גודל גבוה נמוך בינוני אדום ירוק"),
    ("cp1256", "العمر الفئة الحجم مرتفع منخفض متوسط أحمر"),
    ("cp932", "年齢 種類 サイズ はい いいえ 高い 低い りんご"),
    ("cp949", "나이 종류 크기 아니오 높음 낮음 서울 남자"),
    ("gb18030", "年龄 类别 大小 是的 不是 很高 北京 中等"),
]


def table(words):
    chance, labels = random.Random(0), words.split()
    rows = [f"{chance.random():.3f},{','.join(chance.choices(labels, k=2))}" for _ in range(60)]
    return "\n".join([",".join(labels[:3]), *rows, ""])


def words_in(*code_pages):
    return [pytest.param(page, words, id=page) for page, words in WORDS if page in code_pages]


@pytest.mark.parametrize("words", [words for _, words in WORDS], ids=range(len(WORDS)))
def test_each_language_in_unicode(words):
    text = table(words)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode(text.encode(encoding), "data.csv") == text
    assert decode(f"\ufeff{text}".encode("utf-16-be"), "data.csv") == text


@pytest.mark.parametrize(("code_page", "words"), words_in("cp1252"))
def test_western_european_text(code_page, words):
    text = table(f"{words} €€€ “ok” 5°C")
    assert decode(text.encode(code_page), "data.csv") == text


@pytest.mark.parametrize(
    ("code_page", "words"),
    words_in(
        "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030"
    ),
)
def test_another_code_page_gives_the_right_figures_or_asks_for_its_name(tmp_path, code_page, words):
    (file := tmp_path / "data.csv").write_bytes(table(words).encode(code_page))
    named = wb.compare(file, "J48", encoding=code_page)
    assert set(named.run.problems[0].labels) == set(words.split())
    try:
        assert wb.compare(file, "J48").scores().equals(named.scores())
    except wb.InputError as error:
        assert "encoding=" in str(error)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("")
@example("?,,?\n\u200b")
@example('"a«p"')
@example("password,strength\nab~{xy~}z,1\n")
@example("?,?,+,-\n" * 50)
@example("# coding: cp1251\né\n")
def test_any_utf8_is_read_as_such(text):
    assert decode(text.encode(), "data.csv") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down(encoding):
    text = "1.5,2.5,plain\n" * 200_000 + "1.5,2.5,grün\n"
    assert decode(text.encode(encoding), "data.csv") == text


@pytest.mark.parametrize("end", ["\0", "\0" * 500, "\x1a", "3,\0b\n"])
def test_a_stray_control_character_is_still_text(end):
    assert decode(f"x,kind\n1,a\n{end}".encode(), "data.csv") == f"x,kind\n1,a\n{end}"


@pytest.mark.parametrize("seed", range(10))
def test_binary_files_are_refused(tmp_path, seed):
    chance, file = random.Random(seed), tmp_path / "data.csv"
    noise, counts = chance.randbytes(2000), struct.pack("200i", *chance.choices(range(99), k=200))
    for content in (noise, gzip.compress(noise, mtime=0), counts):
        file.write_bytes(content)
        with pytest.raises(wb.InputError, match="encoding="):
            wb.compare(file, "J48")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("words", ["red green blue", *(words for _, words in WORDS)], ids=range(16))
def test_utf16_with_no_byte_order_mark_must_be_named(tmp_path, words, encoding):
    (file := tmp_path / "data.csv").write_bytes(table(words).encode(encoding))
    with pytest.raises(wb.InputError, match="encoding="):
        wb.compare(file, "J48")
    assert decode(file.read_bytes(), "data.csv", encoding) == table(words)
