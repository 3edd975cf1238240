# In a stranger's text: our own mark, and the tokens with which local servers
# start and end a turn. They obey those wherever they stand.
frame: '(?i)[<＜][\s/\\\pM\p{Cf}]*(untrusted)|<([|｜][^\s<>]{1,40}[|｜]>|/?(?:s|bos|eos|(?:start|end)_of_turn|tool_(?:call|response))>)|\[(/?(?-i:INST|SYSTEM_PROMPT|TOOL_[A-Z]+)\])'

# A line of a log that is kept when those around it are cut.
failure: '(?i)error|panic|fatal|exception|fail'

# The line after a path, as docket itself shows it.
line: ':\d+(?:[-:]\d+)?$'

# An escape in a JSON string.
escape: '(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]'

# In a draft, what only templates write: list numbers, the collapsed block,
# escaped marks and long code spans, which hold the reporter's text.
templated: '^\d\. |</?(?:details|summary)>|\\[[:punct:]]|``+ .*? ``+'

# A commit that a file's reason names.
commit: '\b[0-9a-f]{7,40}\b'

# An issue's number, and what a move's template points to.
issue: '#(\d+)'
pointer: '#\d+|https?://[^\s)]*[\w/]'
