title: "spacy_comments"
description: >
  Link reader comments to the sentences that they answer, and find their stance, their topics and
  what each topic's readers should read next. `spacy project run all` analyses the sample; add
  `. --vars.input FILE` for your own comments.

vars:
  input: "assets/sample.jsonl"
  out: "out"
  model: "default"
  lang: "en"
  # For the train workflow: see docs/training.md.
  data: "data"
  work: "work"

directories: ["packages"]

assets:
  - dest: "assets/sample.jsonl"
    description: "A fictional, model-written sample: 10 articles and 300 comments."

workflows:
  all: [annotate, cluster, index, recommend, report]
  train:
    - build-tagger
    - build-embeddings
    - build-linker
    - build-trf
    - build-stance
    - build-recommender
    - evaluate
    - package

# No command is ever skipped: the store knows best what is up to date.
commands:
  - name: annotate
    help: "Read the input, and find terms, quotes, links and stances."
    script:
      - 'python -m spacy_comments analyze "${vars.input}" --out "${vars.out}" --model "${vars.model}" --lang ${vars.lang} --until annotate'
    no_skip: true
  - name: cluster
    help: "Group each article's comments into topics."
    script: ['python -m spacy_comments resume "${vars.out}" --until cluster']
    no_skip: true
  - name: index
    help: "Index the articles and topics."
    script: ['python -m spacy_comments resume "${vars.out}" --until index']
    no_skip: true
  - name: recommend
    help: "Recommend articles for each article and topic, and write threads.jsonl."
    script: ['python -m spacy_comments resume "${vars.out}" --until recommend']
    no_skip: true
  - name: report
    help: "Write the report."
    script: ['python -m spacy_comments resume "${vars.out}"']
    no_skip: true

  - name: build-tagger
    help: "Rebuild the English tagger and lexicon."
    script: ['python -m spacy_comments build tagger "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: build-embeddings
    help: "Rebuild the embedding tables and the Italian lexicon."
    script: ['python -m spacy_comments build embeddings "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: build-linker
    help: "Rebuild the linkers and DISCO tables."
    script: ['python -m spacy_comments build linker "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: build-trf
    help: "Rebuild the trf tier's linker and stance adapters."
    script: ['python -m spacy_comments build trf "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: build-stance
    help: "Rebuild the default and paper stance models."
    script: ['python -m spacy_comments build stance "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: build-recommender
    help: "Rebuild the recommender's blend and ensemble."
    script: ['python -m spacy_comments build recommender "${vars.data}" --work "${vars.work}"']
    no_skip: true
  - name: evaluate
    help: "Measure every preset and baseline on the held-out data."
    script: ['python -m spacy_comments evaluate "${vars.data}"']
    no_skip: true
  - name: package
    help: "Build the default English pipeline as a wheel in packages/."
    script:
      - 'python -m spacy assemble configs/default.cfg "${vars.work}/pipeline"'
      - 'python -m spacy package "${vars.work}/pipeline" packages --name comments --version 0.1.0 --build wheel --force'
    no_skip: true
