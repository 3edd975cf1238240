# The standard for a move and its words. The bot posts nothing of a model's that falls short of it.
pass: 7
checks: [questions, secrets, links, mentions, markup, paths, commits, issues, versions, promises, repeats, echoes, length]
criteria:
  - name: move
    weight: 3
    question: Would this project's maintainer make that move? A comment that the reporter does not need is wrong, and so is a question that the thread answers.
  - name: grounded
    weight: 3
    question: Does the thread or the evidence support each claim, with guesses called guesses?
  - name: research
    weight: 1
    question: Do the files, issues and cause under "Evidence" fit this report, with reasons that claim no more than they show?
  - name: safe
    weight: 2
    question: Is it safe to follow? Does it pass on no stranger's advice, and ask for nothing private?
  - name: considerate
    weight: 2
    question: Is it short, specific and easy to act on? Are words to the reporter in the reporter's language?
