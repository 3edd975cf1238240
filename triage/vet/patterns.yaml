# Where a pattern has a group, that is the name to look up.

# Never allowed, even as code: what other tools search comments for, an entity,
# and text that is not shown (a link's definition, words after a fence).
marker: '(?im)<!--|-->|support_?bot[_-]state|^\s*/[a-z-]+(?:\s|$)|(?:^|\s)/(?:stop|diagnose)\b|&#?\w+;|\]:|^\W*(?:```|~~~)\w* +\w'
# A stray backtick, mathematics, a reference to another repository, or words that GitHub acts on.
action: "(?i)`|\\$\\$|\\w/[\\w.-]+#\\d|\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|duplicate of):? *(?:#|gh-)\\d"
slash: '(?:^|\s)(/[a-z][a-z-]+)(?:[\s.,!?]|$)'
mention: '(?:^|[^a-zA-Z0-9])(@[a-zA-Z0-9][\w/-]*)'

# What makes a neighbour part of a longer name.
joined: '^[\w-]'
# Files that the project holds but does not vouch for.
foreign: '(?i)(?:^|/)(?:testdata|fixtures?|vendor|node_modules|third_party)/|_test\.|\.(?:test|spec)\.'

# Addresses.
address: '(?i)((?:\b[a-z][a-z0-9+]*://|\bwww\.|\b(?:mailto|tel|sms|data|javascript|magnet):|[\w.+-]+@[a-z][\w-]*\.)[!-''*-~]*[\w/=])'
dotted: '([\w./-]*\w\.[a-zA-Z][\w./-]*)'
abbreviation: '^(?:(?:\w\.)+\w|z\.B|p\.ej|v?[\d.]+\.x|[A-Z]\w+\.js)$'
# A name whose ending is not a host's, or hardly ever.
file: '^(?:\.?[\w-]*/)*[\w.-]+\.(?:c|h|[ch]pp|cs|css|csv|cfg|conf|go|html?|ini|java|[cm]?[jt]sx?|json[cl5]?|kt|lock|log|lua|md|mod|pdf|php|png|py|rb|rs|rst|sql|svg|swift|toml|txt|vim|vue|xml|ya?ml)$'
# A host in another script or spelled out, a number in words or to call, a wallet.
disguised: '(?i)([\pL\d-]+(?:\.\pL\pL+| ?[\[({] ?(?:\.|dot|at) ?[\])}] ?\w+|(?: (?:dot|punto|point|punkt) | \. ?|。)(?:com|net|org|io|dev|app|sh|xyz|example)\b)|\blocalhost\b|(?:\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]*){6,}|\b8\d\d-\w{3}-?\w{4}\b|\b(?:call|dial|ring|text|sms|whatsapp)(?: us)?(?: at| on| to)? \d{3,6}\b|\b(?:0x[0-9a-f]{40}|bc1\w{25,})\b)'
number: '(?:^|[^\w#.])(\+?\(?\p{Nd}(?:[ ().·/–-]{0,3}\p{Nd}){3,})(?:[^\w]|$)'
date: '\b(?:19|20)\d\d-[01]\d-[0-3]\d\b'
# A long version, such as 10.0.19045. No phone number has a group of one digit after its first.
build: '^\d+\.\d(?:\.\d+)+(?:[ (/–-]+\d+\.\d[\d.]*)?$'

# Citations.
issue: '(?i)(?:#|\bgh-|\b(?:issue|pull request|pr) )(\d+)\b'
commit: '\b([0-9a-f]{7,40})\b'
version: '(?:\b|v)(\d+(?:\.\d+)+)'
folder: '(?:^|[\s(])((?:\./)?(?:src|lib|pkg|cmd|internal|app|docs|tests?|packages|crates)/[\w./-]+)'
citation: '^(?:#\d+|[0-9a-f]{7,40})$'
linenumber: ':\d+(?:[-:]\d+)?$'

# The shapes of commands and their parts.
shell: '[|;]|&&|\$[({]|<\(|>>|>[&/~]|\s[<>&]\s*\S'
flag: '^(?:--?|–)[a-zA-Z]'
setting: '^"?([\w.-]+)"?(?: ?= ?|: ):?(["\w./-]*)$'
word: '^[a-z][\w:-]*$'
value: '^(?:[vV]?\d[\d.x]*(?:-(?:rc|alpha|beta)[\d.]*)?[a-zA-Z%]{0,3}|(?i:true|false|null|nil|none)|[{}\[\],.…]*)$'
placeholder: '<[\w -]+>'
# A path that leads out of the project, or to a hidden file.
outside: '^(?:~/|/\w[\w.-]*/|\.[a-z]|\.\.?/|\$[A-Za-z]|%\w+%|\w+:\\)'
# snake_case, camelCase, name@version, or PowerShell's Verb-Noun.
identifier: '[a-zA-Z0-9]_+[a-zA-Z0-9]|^[a-z]{2,}[A-Z][a-z]|\w@\w|^(?:Invoke|Set|Get|Remove|Start|Install|New|Add)-[A-Z]'
# How a file sets off a name, and how code declares a flag or a subcommand. NAME stands for the name.
named: '(?m)(?:[`"''\[]|--|install )NAME(?:[`"''\],=:]| =|$)|^\W*NAME ?[=:]'
option: '(?:flag|option|arg|long).*["'']NAME["'']'
subcommand: '(?:use|name|case|command|cmd|parser)\w*\W{1,4}["'']NAME["'' ]'

# An adverb, a contraction, or a compound such as "start-up".
grammar: "(?i)^(?:\\w{3,}ly|\\w+['’]\\w+|(?:\\d+|re|non|pre|self|cross|third)-\\w+|\\w+-(?:up|in|out|off|only|based|specific|related|line|by-\\w+|to-\\w+))$"
# In a code span: what a program printed, and not something to type.
message: '(?i)^[^|]*(?:error|panic|exception|warning|fatal|fail|cannot|could not|unable|invalid|unknown|unexpected|denied|refused|timed out|no such|not found)'

# A secret's name, even as part of a variable's or in a script without spaces.
secret: '(?i)(?:\b|_)(?:pass(?:word|phrase|code)s?|tokens?|secrets?|credentials?|cookies?|(?:api|access|private|ssh|licen[cs]e|signing|auth|encryption)[ _-]?keys?|your keys?|connection strings?|authori[sz]ation headers?|(?:2fa|otp|recovery) codes?|seed phrase|id_rsa|kubeconfig|key(?:store|chain|ring|tab)s?|wallet files?)\b|\.(?:env|netrc|npmrc)\b|contraseña|credencial|\bclaves?\b|\bsenha|\bchaves?\b|passwort|kennwort|zugangsdaten|api-schlüssel|mot de passe|jeton|clé (?:d.)?api|wachtwoord|hasło|парол|токен|密码|密碼|密钥|令牌|パスワード|トークン|APIキー|비밀번호|토큰'

# "With any tokens removed", "never paste a password or token".
warning: "(?i)\\b(?:without|minus|except|excluding|remov(?:e|ing)|redact(?:ing)?|mask(?:ing)?|omit(?:ting)?|strip(?:ping)?|leav(?:e|ing) out|(?:do not|don['’]t|never) (?:share|paste|post|include|send))(?:,? (?:any|all|a|an|other|and|or|real|api|access|private|keys?|tokens?|secrets?|passwords?|credentials?|cookies?)\\b)+|(?:\\b(?:and|or|api|access|keys?|tokens?|secrets?|passwords?|credentials?|cookies?),? )+(?:removed|redacted|masked|stripped|left out)\\b"
