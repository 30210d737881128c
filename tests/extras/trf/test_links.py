import spacy

import spacy_comments

ARTICLE = (
    "The council voted on Tuesday to raise the levee by two feet. "
    "Property taxes will go up by four percent to pay for the work. "
    "The old library on Mill Street will close at the end of March."
)


def test_the_transformer_links_and_its_pipeline_is_saved(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("comment_linker", config={"method": "trf", "threshold": 0})
    nlp.to_disk(tmp_path)
    found = []
    for pipeline in (nlp, spacy.load(tmp_path)):
        doc = pipeline(
            spacy_comments.make_doc(
                pipeline, ARTICLE, ["A higher flood wall along the river is overdue.", "😀"]
            )
        )
        found.append(doc._.comments[0]._.links[0])
    assert found[0].sentence.text.startswith("The council voted")
    assert found[0].contributions["contextual_meaning"] != 0
    assert found[0].contributions == found[1].contributions


def test_the_preset_does_the_whole_job(sample):
    (thread,) = spacy_comments.analyze(sample["bridge-closure"], model="trf")
    assert thread.topics
    assert {link.stance for comment in thread.comments for link in comment.links} >= {
        "agree",
        "disagree",
    }
