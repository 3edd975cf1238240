package redact

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/docket/docket/triage/lazy"
)

var (
	userByte = allBut(spaces + quotes + "=,(<[/")
	hostByte = setOf(letters + digits + "_.-[${")
	// wholeLogin is the password in a database's address, up to the last "@". Such an address has none in its path.
	wholeLogin = lazy.Regexp(`(?i)(?:\b(?:postgres|mysql|maria|mongo|redis|amqp|mssql|sqlserver|oracle|clickhouse|s?ftp|smtp)[\w+]*://[^:/@]*:([^,]+)@[\w\[]|\w:([^,]+)@(?:tcp|unix)\()`)
	// pgpassLine is host, port, database, user and password.
	pgpassLine = lazy.Regexp(`^[\w.*-]+:(?:\d{4,5}|\*):[a-zA-Z*][\w-]*:[a-zA-Z*][\w.@-]*:(\S{4,})$`)
	webhook    = lazy.Regexp(`^(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2|api\.telegram\.org/(?:file/)?bot)/?([\w/@:-]{20,})`)
)

// findInAddresses finds the secrets in URLs and in database connection strings.
func findInAddresses(text string) []span {
	var spans []span
	for from, to := range runs(text, bareByte, 10) {
		field := text[from:to]
		if strings.Count(field, ":") >= 4 {
			spans = append(spans, findByShape(pgpassLine(), field, from)...)
		}
		if !strings.ContainsAny(field, "@/") {
			continue
		}
		if strings.Count(field, "@") >= 2 {
			spans = append(spans, findByShape(wholeLogin(), field, from)...)
		}
		for _, s := range append(findWebhooks(field), findLogins(field)...) {
			spans = append(spans, span{from + s.from, from + s.to, s.kind})
		}
	}
	return spans
}

// findByShape masks what a pattern's group matches in a field, which starts at offset.
func findByShape(pattern *regexp.Regexp, field string, offset int) []span {
	m := pattern.FindStringSubmatchIndex(head(field, 2*longestValue))
	for i := 2; i < len(m); i += 2 {
		if m[i] >= 0 && !isPlaceholder(field[m[i]:m[i+1]]) {
			return []span{{offset + m[i], offset + m[i+1], unsure}}
		}
	}
	return nil
}

func findWebhooks(field string) []span {
	for _, host := range []string{"hooks.slack.", "discord", "webhook.office.", "api.telegram."} {
		at := strings.Index(field, host)
		if at < 0 {
			continue
		}
		m := webhook().FindStringSubmatchIndex(field[at:])
		if m != nil {
			s := span{at + m[2], at + m[3], "a webhook address"}
			path := field[s.from:s.to]
			if !isGenerated(path) || isSample(path) {
				s.kind = unsure
			}
			return []span{s}
		}
	}
	return nil
}

// findLogins finds "user:password@" before a host. A password may hold any
// character, since people seldom escape it.
func findLogins(field string) []span {
	var spans []span
	for start := 0; ; {
		at := strings.IndexByte(field[start:], '@')
		if at < 0 {
			return spans
		}
		at += start
		// The last "@" before the host ends the login.
		for i := at + 1; i < len(field) && strings.IndexByte("/,", field[i]) < 0; i++ {
			if field[i] == '@' {
				at = i
			}
		}
		if s, ok := readLogin(field[start:at], head(field[at+1:], 64)); ok {
			spans = append(spans, span{start + s.from, start + s.to, s.kind})
		}
		start = at + 1
	}
}

// readLogin judges the text before an "@", given the text after it.
func readLogin(lead, host string) (span, bool) {
	if host == "" || !hostByte[host[0]] && host[0] != '/' || strings.HasPrefix(host, "sha256:") {
		return span{}, false
	}
	scheme := strings.LastIndex(lead, "://")
	if scheme < 0 {
		return readBareLogin(lead, host)
	}
	login := lead[scheme+len("://"):]
	user, secret, _ := strings.Cut(login, ":")
	port, _, hasPath := strings.Cut(secret, "/")
	isPath := strings.ContainsAny(user, "/[") || strings.HasSuffix(secret, "/") && !isGenerated(secret) ||
		hasPath && (isPlaceholder(port) || strings.Trim(port, digits) == "" || strings.EqualFold(port, "port"))
	switch {
	case isPath && !isRandom(secret):
		return span{}, false
	case len(user) >= 20 && isGenerated(user): // a token as the user's name
		return span{len(lead) - len(login), len(lead), unsure}, true
	case len(secret) < 3 || isPlaceholder(secret):
		return span{}, false
	}
	s := span{len(lead) - len(secret), len(lead), unsure}
	if !strings.EqualFold(secret, user) && isRealPassword(secret) && (!hasPath || isGenerated(secret)) {
		s.kind = password
	}
	return s, true
}

// readBareLogin is for a login with no scheme: Go's "app:pw@tcp(db)/shop", or Oracle's "app/pw@db".
func readBareLogin(lead, host string) (span, bool) {
	isDSN := strings.HasPrefix(host, "tcp(") || strings.HasPrefix(host, "unix(") || (host[0] == '/' && strings.Contains(lead, ":"))
	separator := cmp.Or(strings.IndexByte(lead, ':')+1, strings.IndexByte(lead, '/')+1)
	if strings.Contains(lead, "jdbc:oracle:") {
		isDSN, separator = true, strings.IndexByte(lead, '/')+1
	}
	secret := lead[separator:]
	hasUser := separator > 1 && skipBack(lead, separator-1, userByte) < separator-1
	// "npm:es5-shim@4.5", "mailto:ann1@host" and "Foo:bar@1b6d3586" have the same shape.
	looksPrivate := len(secret) >= 8 && !strings.ContainsAny(secret, "/.:(") && isGenerated(secret) &&
		strings.ContainsAny(host, ".:/") && !strings.HasSuffix(lead[:separator], "mailto:")
	switch {
	case !hasUser || secret == "" || isPlaceholder(secret) || !isDSN && !looksPrivate:
		return span{}, false
	case isDSN && isRealPassword(secret):
		return span{separator, len(lead), password}, true
	}
	return span{separator, len(lead), unsure}, true
}
