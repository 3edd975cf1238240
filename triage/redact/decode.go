package redact

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// escapeByte may start an escape, an invisible character, or one of the texts below.
	escapeByte = setOf("\x1b[^\\%&\xc2\xd0\xe2\xe3\xe5\xef")
	colourByte = setOf(digits + ";")
	slashByte  = setOf(`\`)

	// colourMarks are the ways that the ESC of a colour code arrives in a pasted log.
	colourMarks = []string{"\x1b", `\x1b`, `\x1B`, `\u001b`, `\u001B`, `\033`, `\e`, "^[", "␛", "\ufffd", ""}
	// passwordTranslations are in scripts that the rules cannot read as names.
	passwordTranslations = []string{"密码", "密碼", "パスワード", "пароль", "Пароль"}
	// lookalikes are what editors and keyboards put in place of punctuation.
	lookalikes = map[rune]string{'“': `"`, '”': `"`, '‘': "'", '’': "'", '：': ":", '＝': "=", '\u00a0': " "}
)

// decode undoes what logs, JSON, URLs, HTML and Markdown do to text. offsets
// holds, for each byte of plain and for its end, the position in text. It is
// nil if nothing changed.
func decode(text string) (plain string, offsets []int) {
	var b strings.Builder
	copied := 0
	copyUpTo := func(end int) {
		b.WriteString(text[copied:end])
		for ; copied < end; copied++ {
			offsets = append(offsets, copied)
		}
	}
	for i := 0; i < len(text); i++ {
		if !escapeByte[text[i]] {
			continue
		}
		meaning, size := readEscape(head(text[i:], 32))
		if size == 0 {
			continue
		}
		if offsets == nil {
			offsets = make([]int, 0, len(text)+1)
			b.Grow(len(text))
		}
		copyUpTo(i)
		b.WriteString(meaning)
		for range len(meaning) {
			offsets = append(offsets, i)
		}
		copied = i + size
		i = copied - 1
	}
	if offsets == nil {
		return text, nil
	}
	copyUpTo(len(text))
	return b.String(), append(offsets, len(text))
}

// readEscape returns what the escape at the start of text stands for, and its
// size, which is 0 if there is none.
func readEscape(text string) (meaning string, size int) {
	for _, mark := range colourMarks {
		code, marked := strings.CutPrefix(text, mark)
		if !marked || !strings.HasPrefix(code, "[") {
			continue
		}
		end := skip(code, 1, colourByte)
		if end < len(code) && (code[end] == 'm' || code[end] == 'K') && (mark != "" || end > 1) {
			return "", len(mark) + end + 1
		}
	}
	for _, word := range passwordTranslations {
		if strings.HasPrefix(text, word) {
			return " password", len(word)
		}
	}
	switch text[0] {
	case '\\':
		return readBackslash(text)
	case '%':
		if strings.HasPrefix(text, "%25") { // encoded twice
			meaning, size = readHex(text, 3, 2)
			if size > 0 {
				return meaning, size
			}
		}
		return readHex(text, 1, 2)
	case '&':
		entity := text[:strings.IndexByte(head(text, 8), ';')+1]
		meaning = html.UnescapeString(entity)
		if meaning != entity {
			return meaning, len(entity)
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	if meaning, ok := lookalikes[r]; ok || (size > 1 && unicode.Is(unicode.Cf, r)) {
		return meaning, size
	}
	return "", 0
}

// readBackslash takes several backslashes as one, since JSON is often nested in JSON.
func readBackslash(text string) (meaning string, size int) {
	at := skip(text, 0, slashByte)
	if at == len(text) {
		return "", 0
	}
	c := text[at]
	switch c {
	case 'n', 'r':
		return "\n", at + 1
	case 't':
		return "\t", at + 1
	case 'u':
		return readHex(text, at+1, 4)
	case 'x':
		return readHex(text, at+1, 2)
	case '"', '\'', '/', '_', '-', ':', '=':
		return string(c), at + 1
	}
	return "", 0
}

// readHex reads an ASCII character that is written as n hex digits at a position.
func readHex(text string, at, n int) (meaning string, size int) {
	if at+n > len(text) || !alnumByte[text[at]] {
		return "", 0
	}
	code, err := strconv.ParseUint(text[at:at+n], 16, 7)
	if err != nil {
		return "", 0
	}
	return string(rune(code)), at + n
}
