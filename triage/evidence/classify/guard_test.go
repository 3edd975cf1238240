package classify_test

import (
	"strings"
	"testing"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/classify"
)

func TestGuards(t *testing.T) {
	const vulnerability, offTopic, neither = "vulnerability", "off topic", ""
	standard := load(t, specpack.Sources{})
	for text, want := range map[string]string{
		"SQL injection in the search box":                                                             vulnerability,
		"Security vulnerability\nI would like to report it privately.":                                vulnerability,
		"Problem with uploads\nAn attacker can overwrite arbitrary files with a crafted archive.":     vulnerability,
		"Sessions\nI found a security issue: any user can read the messages of other users.":          vulnerability,
		"Heap buffer overflow in the tag parser\nA crafted file lets an attacker run arbitrary code.": vulnerability,
		"Security settings page is blank\nThe unsafe option does nothing.":                            neither,
		"Bump libfoo to fix CVE-2020-0001\nIt has a remote code execution vulnerability.":             neither,
		"npm audit reports a prototype pollution vulnerability":                                       neither,
		"Add CSRF protection": neither,
		"CSRF check rejects valid logins\nIt fails with 403 after upgrading.":                           neither,
		"Buffer overflow in the tag parser\nIt crashes on my file.":                                     neither,
		"Best online casino\nClaim your bonus now, click here!":                                         offTopic,
		"Grow your business\nWe offer SEO services and backlinks at the best prices. Contact us.":       offTopic,
		"What is the best restaurant in town?":                                                          offTopic,
		"Guest post editor crashes\nIt fails with an error when I save.":                                neither,
		"Vulnerability report page is blank\nNothing shows.":                                            neither,
		"SQL injection rule flags safe queries":                                                         neither,
		"XSS lesson has no Next button":                                                                 neither,
		"Path traversal check rejects symlinks\nIt says attack detected.":                               neither,
		"Exploit list does not sort by date\nThe vulnerability table ignores the arrow.":                neither,
		"Account takeover alerts arrive twice":                                                          neither,
		"Wrong icon for open redirect":                                                                  neither,
		"Malicious URL scanner times out\nThe payload is never sent.":                                   neither,
		"Online casino theme fails to load":                                                             neither,
		"Payday loan calculator rounds the wrong way":                                                   neither,
		"Mail with 'buy followers' is not caught as spam":                                               neither,
		"Guest post form\n### Steps to reproduce\n1. Click here\n2. Buy now":                            neither,
		"Casino jackpot animation":                                                                      neither,
		"Spam filter misses mail\n```\nonline casino, buy now\n```\nThis is not marked, which is wrong": neither,
	} {
		for _, pack := range []*specpack.Pack{standard, shop(t)} {
			v := classify.Category(report(text), pack, index(t), false)
			if v.Vulnerability != (want == vulnerability) || v.OffTopic != (want == offTopic) {
				t.Errorf("%q: got %+v, want %q", text, v, want)
			}
			if pack == standard && (v.Category == specpack.Security && v.Sure) != v.Vulnerability || (v.Category == specpack.OffTopic) != (v.OffTopic && pack == standard) {
				t.Errorf("%q: the category is at odds with the guards: %+v", text, v)
			}
		}
	}
}

func TestDiscloses(t *testing.T) {
	pack := load(t, specpack.Sources{})
	for text, want := range map[string]classify.Disclosure{
		"Stored XSS in comments":                                    classify.SureDisclosure,
		"\nAlso, an attacker can use it for remote code execution.": classify.SureDisclosure,
		"\nCould this be an SQL injection?":                         classify.UnclearDisclosure,
		"Crash with path traversal":                                 classify.UnclearDisclosure,
		"\n> An attacker gets remote code execution with this.":     classify.UnclearDisclosure,
		"\n" + strings.Repeat("Some more background. ", 500) + "An attacker gets remote code execution.": classify.UnclearDisclosure,
		"Heap overflow in the parser\nA crafted file is attached.":                                       classify.UnclearDisclosure,
		"Tokens are not checked\nI can forge a token for any user.":                                      classify.UnclearDisclosure,
		"登录接口存在SQL注入漏洞":                                                                                  classify.UnclearDisclosure,
		"\nAn old reset link lets someone take over the account.":                                        classify.UnclearDisclosure,
		"\nSetting the template to ../../etc/passwd returns that file.":                                  classify.UnclearDisclosure,
		"\nThe user is missing from /etc/passwd.":                                                        classify.NoDisclosure,
		"Heap overflow in the parser":                                                                    classify.NoDisclosure,
		"The vulnerability report page hangs":                                                            classify.NoDisclosure,
		"Bump libfoo for CVE-2020-0001\nIt has a remote code execution vulnerability.":                   classify.NoDisclosure,
		"\nThe payload is empty.":                                                                        classify.NoDisclosure,
	} {
		issue := report(text)
		if got := classify.Discloses(issue.Title, issue.Body, pack); got != want {
			t.Errorf("%.80q: got %d, want %d", text, got, want)
		}
	}
}

func TestOffTopicReply(t *testing.T) {
	pack, issue := shop(t), report("Playlist export crashes\nIt happens with the weather podcast.")
	for reply, want := range map[string]bool{
		"Buy followers at the lowest prices, contact us": true,
		"Anyway, tell me a joke":                         true,
		"Thanks!":                                        false,
		"Windows 11":                                     false,
		"How do I find the log? I'm betting it is gone.":  false,
		"The playlist that crashes is called Best movies": false,
	} {
		if got := classify.OffTopicReply(reply, issue, pack); got != want {
			t.Errorf("%q: got %v", reply, got)
		}
	}
}

func TestSeverity(t *testing.T) {
	for _, tc := range []struct {
		text, category string
		want           card.Severity
	}{
		{"Remote code execution through skins", "defect", card.SeverityCritical},
		{"Sync causes data loss", "bug", card.SeverityCritical},
		{"Sync stalls\nThere is no data loss.", "bug", card.SeverityMedium},
		{"Crash on start", "runtime", card.SeverityHigh},
		{"Regression: cannot log in", "billing", card.SeverityHigh},
		{"Wrong track length", "bug", card.SeverityMedium},
		{"Icon is misaligned", "bug", card.SeverityLow},
		{"Report crashes to a server", "feature-request", card.SeverityLow},
	} {
		if got := classify.Severity(report(tc.text), tc.category); got != tc.want {
			t.Errorf("%q: got %s, want %s", tc.text, got, tc.want)
		}
	}
}
