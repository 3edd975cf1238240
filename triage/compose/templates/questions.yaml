# How to ask for each kind of field, when the pack has no question of its own, or this one.
#   ask:    the first time
#   named:  the same, with the repository's name
#   after:  the same, for a report that shows an error, a trace, another paste or an image
#   again:  the second and third time, made easier to answer
#   noun:   what to call it in a general wording, which is used when those run out
#   hint:   added to a general wording
os:
  ask: Which operating system and version are you on?
  noun: your operating system
  again:
    - Which operating system is this on? Its name is enough.
    - Could you name the operating system that you see this on?
version:
  ask: Which version are you using?
  named: Which version of %s are you using?
  noun: the version you are using
  again:
    - Which version is this? A release number or a commit is ideal.
    - Could you look up the version? If you can't find it, tell us when and how you installed it.
tool_version:
  hint: The exact number helps most.
browser:
  ask: Which browser and version are you using?
  noun: your browser and its version
install:
  ask: How did you install it?
  noun: how you installed it
  hint: The command you ran is enough.
steps:
  ask: What steps reproduce it? A small example that we can run is ideal.
  after:
    error: What did you run or do to get this error? The exact steps, or a small example, would let us reproduce it.
    paste: What steps reproduce it? If what you pasted is all it takes, just tell us how you run it.
    image: What steps or settings reproduce what the screenshot shows?
  noun: the steps that lead to it
  again:
    - What do you do just before it happens, step by step? If you can't reproduce it reliably, just say so.
    - Could you describe the steps from the last time that it happened, even roughly?
link:
  ask: Could you link to a minimal reproduction, such as a small repository that we can run?
  noun: a link to a minimal reproduction
project:
  ask: Could you attach or link a minimal project that shows it?
  noun: a minimal project that shows it
expected:
  ask: What did you expect to happen?
  noun: what you expected to happen
  hint: One sentence is enough.
actual:
  ask: What exactly happens?
  noun: what happens instead
  hint: One sentence, or the output, is enough.
error:
  ask: Is there an error message? If so, please paste it as text, with anything private removed.
  after:
    trace: What error message comes with the stack trace? Please paste it as text.
    image: If there is an error message, could you paste it as text? We can't search a screenshot.
  again:
    - What does the error message say, word for word? If there isn't one, just say so.
    - Could you copy the error message here, or tell us that there is none?
  noun: the exact error message
trace:
  ask: Could you paste the full stack trace?
  noun: the stack trace
  hint: If there isn't one, just say so.
log:
  hint: The lines around the first error matter most.
command:
  ask: What is the exact command that you ran?
  noun: the command you ran
config:
  hint: Only the relevant part is needed.
screenshot:
  ask: Could you attach a screenshot?
  noun: a screenshot
measurement:
  hint: Rough numbers are fine.
backtrace:
  ask: Could you paste a backtrace of the crash, or whatever it prints as it goes down?
profile:
  ask: Could you share a profile or some timings, and the smallest input that shows it?
