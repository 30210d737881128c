import lxml.html

from spacy_comments import make_doc
from spacy_comments.report import render

SENTENCE = "The <b>council</b> will close the old library in March."
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def drawn(doc):
    return lxml.html.fromstring(render(doc)._repr_html_())


def test_a_quoted_sentence_is_shaded_and_lists_its_comment(nlp):
    article = f"🌊🌊 Rain is expected all week. {SENTENCE}"
    html = drawn(nlp(make_doc(nlp, article, [f'"{SENTENCE}" What a shame. {MARKUP}'])))
    assert SENTENCE in html.xpath("//span[contains(@style, 'background')]/text()")
    [details] = html.xpath("//details[summary/bdi = $text]", text=SENTENCE)
    assert MARKUP in details.text_content()
    assert "old library" in details.findtext(".//i")
    assert not html.xpath("//script | //style | //img | //link")


def test_a_large_thread_is_cut_short_and_says_so(nlp):
    html = drawn(nlp(make_doc(nlp, "", [f"Remark {number}" for number in range(50)])))
    assert html.text_content().count("Remark") == 20
    assert "and 30 more" in html.text_content()


def test_docs_without_comments_or_analysis_render(nlp):
    assert SENTENCE in drawn(nlp(SENTENCE)).text_content()
    assert "Unread" in drawn(make_doc(nlp, SENTENCE, ["Unread"])).text_content()
    assert "Comments: 0" in drawn(nlp("")).text_content()
