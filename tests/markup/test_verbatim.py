import re

import pytest

from ssp_jax.markup.verbatim import find_verbatim

MARKED = {
    "address": [
        "Read ⟦https://example.org/help/start?lang=en&page=first⟧, then ⟦www.example.org⟧.",
        "(See ⟦https://example.org/wiki/Tree_(graph)⟧) or <⟦ftp://example.org/a%20b/⟧>!",
        "Open ⟦https://example.org/{id}/edit?a=1&amp;b=%s⟧&lt;br&gt;",
        "Write to ⟦customer.service+eu@mail.example.org⟧. Or ⟦mailto:a@example.org⟧?",
        "Ping ⟦192.168.1.20⟧, ⟦10.0.0.0/8⟧ or ⟦127.0.0.1⟧.",
        "Section 1.2.3.4 gives 1.234.167.200 or 1.000.000.000 euros for 300.1.1.1 and 10.0.0.1.5.",
        "It is on ⟦example.com/support⟧, ⟦shop.example.co.uk⟧ and ⟦localhost:8080/admin⟧.",
        "Shop at ⟦example.it/offerte⟧.",
        "请访问⟦https://example.org/help⟧了解详情。⟦example.org⟧에서",
    ],
    "path": [
        r"Open ⟦C:\Users\Public\New Folder\notes.txt⟧.",
        r"Copy ⟦C:\Program Files (x86)\App⟧ to ⟦D:\temp⟧ or ⟦\\server\share\new⟧ and ⟦%APPDATA%\App⟧.",
        r"Put ⟦C:\my files\annual report.docx⟧ in ⟦C:\Program Files⟧ or ⟦C:\temp⟧ and go.",
        "Type ⟦/help⟧ in ⟦src/main/java⟧.",
        "Edit ⟦/etc/hosts⟧, ⟦~/.config/app/⟧, ⟦./run⟧ and ⟦$HOME/bin⟧ in ⟦/tmp⟧.",
        "Save ⟦docs/read-me.md⟧ as ⟦report_2.tar.gz⟧, ⟦*.csv⟧ or ⟦.pdf⟧.",
    ],
    "identifier": [
        "Set ⟦max_line_length⟧, ⟦MAX_SIZE⟧, ⟦self._user_id⟧ and ⟦$PATH⟧ in ⟦__init__⟧.",
        "Page ⟦_PAGE_⟧ of ⟦_PAGES_⟧, for ⟦__NAME__⟧ ⟦_BAR_⟧ 25",
        "Tell ⟦@anna⟧ to pass ⟦--dry-run⟧, ⟦--color=auto⟧ or ⟦-v⟧.",
        "Call ⟦os.path.join⟧, ⟦file.close()⟧, ⟦getUserName⟧ or ⟦`git commit -a`⟧.",
    ],
    "escape": [r"Too large.⟦\n⟧Choose another.⟦\r\n\t⟧name⟦\u00a0⟧"],
}


@pytest.mark.parametrize(("kind", "marked"), [(kind, line) for kind in MARKED for line in MARKED[kind]])
def test_verbatim_text_is_found_without_the_punctuation_around_it(kind, marked):
    text = re.sub("[⟦⟧]", "", marked)
    found = [(text[slice(*each.span)], each.kind) for each in find_verbatim(text)]
    assert found == [(part, kind) for part in re.findall("⟦(.*?)⟧", marked)]


@pytest.mark.parametrize(
    "text",
    [
        "He and/or she drives 50 km/h, i.e. fast, e.g. on 1/2/2020 at 5 p.m. in the U.S.A.",
        "Regulation (EC) No 1/2003, Directive 95/46/EC and input/output/error",
        "Wait--what? It was -- well -- over. Vor- und Nachteile, x - y, -5",
        "It costs $5 or US$ 3.50 @ 5% in the end.then McDonald sold an iPhone on eBay for 3 kWh",
        "_Open the file(s) and Save _As, _really_ and _NOT_ ____",
        "Take 3 mg /week. Yes / No and ``quoted'' words",
    ],
)
def test_prose_has_no_verbatim_text(text):
    assert find_verbatim(text) == []


def test_an_address_is_found_right_after_an_escape():
    text = r"Link:\nhttps://example.org\nBye"
    assert [text[slice(*v.span)] for v in find_verbatim(text)] == [r"\n", "https://example.org", r"\n"]
