package redact

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"
)

// passwordFlags holds, for each tool, the flags and words that a password follows.
// Flags that say so themselves, such as --password, need no entry.
var passwordFlags = func() map[string][]string {
	flags := map[string][]string{}
	for tools, list := range map[string]string{
		"mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump 7z 7za rar unrar": "-p",
		"login sshpass mongo mongosh mongodump mongorestore cqlsh cypher-shell":    "-p",
		"sqlcmd bcp isql mosquitto_pub mosquitto_sub ipmitool zip unzip":           "-P",
		"redis-cli valkey-cli":                     "-a AUTH",
		"ldapsearch ldapadd ldapmodify ldapwhoami": "-w",
		"ssh-keygen":            "-N -P",
		"openssl":               "-k -K",
		"nuget":                 "-k",
		"IDENTIFIED identified": "BY by",
		"curl http https xh etcdctl smbclient skopeo": "-u -U -a --user --proxy-user --auth --creds",
	} {
		for tool := range strings.FieldsSeq(tools) {
			flags[tool] = strings.Fields(list)
		}
	}
	return flags
}()

// command is what is known about the line that is being read, word by word.
type command struct {
	end       int      // of the last word
	flags     []string // see passwordFlags
	inCookies bool
	inLogin   bool // a password may be any later argument
}

// read takes in the word at text[from:to], and returns the password that it introduces, if any.
func (c *command) read(text string, from, to int) (span, bool) {
	gap, word := text[c.end:from], text[from:to]
	if strings.Contains(gap, "\n") && !strings.Contains(gap, `\`) {
		*c = command{}
	}
	c.end = to
	if (word == "echo" || word == "printf") && pipesToLogin().MatchString(head(text[to:], longestValue)) {
		return readArgument(text, to+len(echoOptions().FindString(head(text[to:], 16))), false)
	}
	flags, ok := passwordFlags[strings.TrimSuffix(word, ".exe")]
	if ok && !strings.HasPrefix(text[to:], ":") {
		c.flags = flags
	}
	c.inCookies = c.inCookies || startsCookies(word, text[to:]) || (word == "-b" && c.flags != nil)
	if c.inLogin && isPasswordArgument(word, gap) {
		return span{from, to, unsure}, true
	}
	c.inLogin = c.inLogin || startsLogin(word, text[to:])
	for _, flag := range c.flags {
		// "-psecret" is a flag with its value, except for tools that also have flags such as "-keyout".
		isAttached := len(flag) == 2 && flag[0] == '-' && len(word) > 2 && word[:2] == flag && (len(c.flags) == 1 || flag == "-u")
		isProse := flag[0] != '-' && flag != "AUTH" && !strings.HasPrefix(text[to:], " '") // "identified by a number"
		if (word == flag && !isProse) || isAttached {
			return readArgument(text, from+len(flag), slices.Contains(c.flags, "--user"))
		}
	}
	return span{}, false
}

var (
	loginCall = lazy.Regexp(`(?i)(?:auth|login|credentials?|connect|connection)$`)
	// pipesToLogin is the rest of a line whose next command reads a password from its input.
	pipesToLogin = lazy.Regexp(`^[^\n]*\|[^\n|]*(?:-stdin\b|--with-token|\blogin\b|passwd\b|\bsudo -S)`)
	echoOptions  = lazy.Regexp(`^(?: -[neE]+| ["']?%s(?:\n)?["']?)`)
)

// startsLogin reports whether a word is a tool or a function that takes a password by position.
func startsLogin(word, rest string) bool {
	switch word {
	case "htpasswd", "add_user", "change_password", "ConvertTo-SecureString", "twine":
		return true
	}
	isCall := strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "=(")
	return isCall && loginCall().MatchString(word[max(0, len(word)-12):])
}

func isPasswordArgument(word, gap string) bool {
	isQuoted := strings.HasSuffix(gap, `"`) || strings.HasSuffix(gap, "'")
	return len(word) >= 8 && skip(word, 0, alnumByte) == len(word) && isGenerated(word) && (isQuoted || isMixedCase(word))
}

// startsCookies reports whether a word is the header or the flag that a list of cookies follows.
func startsCookies(word, rest string) bool {
	n := len(word) - len("cookie")
	if n < 0 || !strings.EqualFold(word[n:], "cookie") {
		return false
	}
	return word[0] == '-' || word == "document.cookie" || strings.HasPrefix(strings.TrimLeft(head(rest, 2), quotes), ":")
}

// readArgument reads the password, or the "user:password", after a flag.
func readArgument(text string, at int, withUser bool) (span, bool) {
	if strings.HasPrefix(text[at:], "=") {
		at++
	}
	start := skip(text, at, blankByte)
	v := readValue(text, start)
	if withUser {
		i := strings.IndexAny(v.text, ":%")
		if i < 0 || strings.Contains(v.text, "://") {
			return span{}, false
		}
		if v.text[i+1:] == "" && isGenerated(v.text) { // a key as the user's name
			return v.span(text), true
		}
		v.text, v.from = v.text[i+1:], v.from+i+1
	}
	// After a space it may be a port, or the name of a database.
	isOtherArgument := start > at && !v.quoted && !withUser && (strings.Trim(v.text, digits+":") == "" || len(v.text) < 6)
	if len(v.text) < 3 || v.text[0] == '-' || isOtherArgument || isPlaceholder(v.text) || isKeyword(v.text) {
		return span{}, false
	}
	s := v.span(text)
	if isRealPassword(v.text) && (isGenerated(v.text) || withUser || v.quoted) {
		s.kind = password
	}
	return s, true
}
