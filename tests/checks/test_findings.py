import pytest

from ssp_jax import Term
from ssp_jax.checks.findings import review
from ssp_jax.terms.matcher import TargetMatcher


def findings(source, translation, pair="en-de", terms=()):
    src_lang, tgt_lang = pair.split("-")
    return review(source, translation, terms, TargetMatcher(tgt_lang), src_lang, tgt_lang)


def kinds(*args, **options):
    return list(dict.fromkeys(finding.kind for finding in findings(*args, **options)))


FILES = "You have {n, plural, one {# new file} other {# new files}} in this folder."
SOUND = [
    ("en-de", "", ""),
    ("en-de", "OK", "OK"),
    ("en-de", "A bad byte shows as \ufffd.", "Ein falsches Byte erscheint als \ufffd."),
    ("en-de", "Undo", "Rückgängig machen"),
    ("en-de", "Bank of America", "Bank of America"),
    ("de-en", "Ursula von der Leyen", "Ursula von der Leyen"),
    ("en-de", "Microsoft Visual Studio Code", "Microsoft Visual Studio Code"),
    ("en-de", "pip install --upgrade ssp_jax", "pip install --upgrade ssp_jax"),
    ("en-de", "total = price * count + tax", "total = price * count + tax"),
    ("en-de", 'He wrote "all you need is a good map".', "Er schrieb „all you need is a good map“."),
    ("en-de", "&Save all files", "Alle Dateien sp&eichern"),
    ("en-de", 'See <a target="_blank">notes</a>', 'Siehe <a target="_blank">Hinweise</a>'),
    ("en-zh", "&Save", "保存(&S)"),
    ("en-nl", "Use YYYY-MM-DD HH:MM[:ss] here", "Gebruik hier YYYY-MM-DD HH:MM[:ss]"),
    ("en-de", "5 m2 of CO2", "5 m² CO₂"),
    ("en-vi", "May", "Tháng 5"),
    ("en-nb", "6 p.m.", "18:00"),
    ("de-en", "Teil 2 nennt Artikel 8 und gilt vor Artikel 8.", "Part II names Article 8 and precedes it."),
    ("en-zh", "in the 1930s", "在20世纪30年代"),
    ("en-en", "The colour of the door is red.", "The colour of the door is red."),
    ("en-de", "Wait. Then restart the pump.", "Warten Sie und starten Sie dann die Pumpe neu."),
    ("en-de", "the woman who sells the pump", "die Frau, die die Pumpe verkauft"),
    ("en-de", "Fly to Pago Pago today.", "Fliegen Sie heute nach Pago Pago."),
    ("de-en", "Das meldet der Staat. Er zahlt.", "So says the Member State. The Member State pays."),
    ("en-de", "Contents ........ 12", "Inhalt ........ 12"),
    ("en-it", "Wait 3 days, or 40 days.", "Attendi tre giorni, o quaranta giorni."),
    ("en-de", "Pay EUR 1,234.50 by 5 p.m.", "Zahlen Sie 1.234,50 EUR bis 17 Uhr."),
    ("en-de", "%s has %d files", "%2$d Dateien hat %1$s"),
    ("en-de", "Hello {user_name}, {{ count }} left", "Hallo {user_name}, noch {{count}}"),
    ("en-de", '<a href="/x" title="Help">Open</a> it', 'Jetzt <a href="/x" title="Hilfe">öffnen</a>'),
    ("en-de", "Tom &amp; Jerry&#8217;s <b>day</b>", "Der <b>Tag</b> von Tom und Jerry"),
    ("en-zh", "See https://example.org/a for the details.", "详情请见https://example.org/a。"),
    ("en-zh", "The file could not be saved. Try again later.", "无法保存文件。请稍后重试。"),
    ("ko-en", "파일을 저장할 수 없습니다. 다시 시도하십시오.", "The file cannot be saved. Try again."),
    ("zh-ja", "中华人民共和国成立了。", "中华人民共和国が成立した。"),
    ("en-de", FILES, "{n, plural, one {Hier ist eine neue Datei.} other {Der Ordner hat # neue Dateien.}}"),
    ("en-zh", FILES, "此文件夹中有 {n} 个新文件。"),
    (
        "en-ru",
        FILES,
        "В этой папке {n, plural, one {# новый файл} few {# новых файла} many {# новых файлов} "
        "other {# нового файла}}.",
    ),
]


@pytest.mark.parametrize(("pair", "source", "translation"), SOUND)
def test_a_sound_translation_has_no_finding(pair, source, translation):
    assert findings(source, translation, pair) == []


DAMAGED = [
    ("omission", "en-de", "Close the valve.", " "),
    ("omission", "en-de", "Welcome back! Do you want to read them now?", "Möchten Sie sie jetzt lesen?"),
    ("omission", "en-zh", "The export failed. Check the connection. Try again.", "导出失败。请重试。"),
    ("omission", "en-ko", "The export failed. Check the connection.", "연결을 확인하십시오."),
    (
        "omission",
        "en-de",
        "Close the valve before you open the cover of the pump or the filter.",
        "Ventil zu.",
    ),
    (
        "addition",
        "en-de",
        "Close the valve.",
        "Schließen Sie das Ventil. Vielen Dank für Ihren Einkauf bei uns.",
    ),
    ("untranslated", "en-de", "Close the valve.", "Close the valve."),
    ("untranslated", "en-de", "DO NOT OPEN THE DOOR", "DO NOT OPEN THE DOOR"),
    (
        "untranslated",
        "de-en",
        "Leitlinie der Europäischen Zentralbank",
        "Leitlinie der Europäischen Zentralbank",
    ),
    (
        "untranslated",
        "en-de",
        "Wait, and then close all of the valves.",
        "Warten, then close all of the valves.",
    ),
    ("untranslated", "zh-en", "无法保存文件。", "无法保存文件。"),
    ("untranslated", "ko-en", "파일을 저장할 수 없습니다.", "The file 저장할 수 없습니다."),
    ("number", "en-de", "Take 25 mg.", "Nehmen Sie 52 mg."),
    ("number", "en-de", "Take the dose.", "Nehmen Sie 52 mg."),
    ("number", "en-de", "Click the first cell, A1.", "Erste Zelle anklicken, A3."),
    ("number", "en-de", "It weighs 1,500 kg.", "Es wiegt 1,500 kg."),
    ("number", "en-ko", "Wait 2 days.", "이 날까지 기다리십시오."),
    ("address", "en-de", "See https://example.org/?lang=en", "Siehe https://example.org/?lang=de"),
    ("address", "en-de", "See https://example.org/a", "Siehe https://example.org/ab"),
    ("address", "en-de", "Open /etc/pump/rules now", "Öffnen Sie /etc/Pumpe/Regeln"),
    ("placeholder", "en-de", "Hello {name}", "Hallo {Name}"),
    ("placeholder", "en-de", "%s has %d files", "%d Dateien hat %s"),
    ("placeholder", "en-de", "%s and %s", "%s und"),
    ("placeholder", "en-de", "Set max_size here", "Hier max_größe setzen"),
    ("placeholder", "en-de", r"Too large.\nTry again.\n", r"Zu groß. Bitte wiederholen.\n"),
    ("placeholder", "en-de", FILES, "Im Ordner sind {n, plural, eins {# Datei} other {# neue Dateien}}."),
    ("placeholder", "en-de", FILES, "Im Ordner sind {n, plural, one {# Datei} other {neue Dateien}}."),
    ("placeholder", "en-de", FILES, "Im Ordner sind {n, plural, one {# Datei} other {# neue Dateien}."),
    ("placeholder", "en-de", "&Save", "Speichern"),
    ("tag", "en-de", "Press <b>Start</b>", "Start drücken"),
    ("tag", "en-de", "Press <b>Start</b>", "</b>Start<b> drücken"),
    ("tag", "en-de", '<a href="/one">Help</a>', '<a href="/two">Hilfe</a>'),
    ("broken-character", "en-de", "Close the valve.", "Schlie\ufffden Sie das Ventil."),
    ("broken-character", "en-zh", "The file cannot be saved.", "无法保\ufffd文件。"),
    ("repetition", "de-en", "Schließen Sie das Ventil.", "Close the the valve."),
    ("repetition", "en-de", "Close the valve.", "Schließen Sie das Ventil das Ventil."),
    ("repetition", "en-de", "Close the valve.", "Schließen Sie das Ventil . . . . . . . . ."),
    ("repetition", "en-zh", "The file cannot be saved.", "无法保存文件保存文件。"),
]


@pytest.mark.parametrize(("kind", "pair", "source", "translation"), DAMAGED)
def test_damage_is_found_as_its_kind(kind, pair, source, translation):
    assert kinds(source, translation, pair) == [kind]


def test_a_changed_number_is_named_with_what_it_became():
    [finding] = findings("Take 25 mg for 3 days.", "Nehmen Sie drei Tage lang 52 mg.")
    assert finding.message == "The source has 25, but the translation has 52."


def test_only_required_and_forbidden_terms_give_findings_and_the_worst_comes_first():
    terms = [Term("valve", ("Ventil",), ("Klappe",)), Term("pump", ("Pumpe",), strength="suggested")]
    found = kinds("Close <b>valve</b> 3 of the pump.", "Klappe 8 am Motor schließen.", terms=terms)
    assert found == ["number", "forbidden-term", "unmet-term", "tag"]


def test_a_term_is_met_across_a_tag_and_an_entity():
    terms = [Term("R&D team", ("F&E-Team",))]
    assert kinds("The <b>R&amp;D</b> team", "Das <b>F&amp;E</b>-Team", terms=terms) == []


def test_a_term_of_two_plural_branches_is_met_by_a_language_with_one():
    source = "{n, plural, one {# file} other {# file copies}}"
    assert kinds(source, "{n, plural, other {# 个文件副本}}", "en-zh", [Term("file", ("文件",))] * 2) == []
