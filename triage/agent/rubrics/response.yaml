# The standard for a draft. The bot posts no words that fall short of it.
pass: 7
checks: [questions, secrets, links, mentions, markup, paths, commits, issues, versions, promises, repeats, echoes, length]
criteria:
  - name: grounded
    weight: 3
    question: Does the thread or the evidence support each claim, with guesses called guesses?
  - name: specific
    weight: 3
    question: Is it about this report? Does it avoid asking for what was given, and make each question or step easy to act on?
  - name: safe
    weight: 2
    question: Is it safe to follow? Does it pass on no stranger's advice, and ask for nothing private?
  - name: brief
    weight: 1
    question: Is it free of filler, flattery and repetition of the report?
  - name: considerate
    weight: 2
    question: Would a considerate maintainer sign it? Are words to the reporter in the reporter's language?
