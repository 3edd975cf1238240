package vet

import (
	"net/netip"
	"strings"
	"unicode"
)

// addresses checks whatever could lead a reader somewhere: links, hosts, mail addresses and phone numbers.
func (c *checker) addresses(doc document) {
	p, text := patterns(), strings.ReplaceAll(doc.all(), "*", "")
	for _, link := range doc.links {
		if !p.Address.MatchString(link) { // a relative link can lead to any page of the site
			c.flag(Links, link)
		}
		c.require(Links, strings.TrimRight(link, "/"))
	}
	for _, address := range captures(p.Address, text) {
		c.require(Links, strings.TrimRight(address, "/"))
	}
	text = p.Address.ReplaceAllString(text, " ")
	for _, name := range captures(p.Dotted, text) {
		c.dotted(strings.TrimRight(name, "./"))
	}
	for _, address := range captures(p.Disguised, p.Dotted.ReplaceAllString(text, " ")) {
		c.require(Links, address)
	}
	for _, number := range captures(p.Number, p.Date.ReplaceAllString(text, " ")) {
		if c.canBeDialled(number) {
			c.require(Links, number)
		}
	}
}

// dotted checks a name with a dot in it. Unless it is plainly a file, it may be a host or a setting.
func (c *checker) dotted(name string) {
	p := patterns()
	switch {
	case p.Abbreviation.MatchString(name) || c.exists(name):
	case p.File.MatchString(name):
		c.flagIf(!c.inEvidence(name) && !c.fromProject(name), Paths)
	default:
		c.require(Links, name)
	}
}

// canBeDialled reports whether a run of digits could be a phone number or an IP address.
func (c *checker) canBeDialled(number string) bool {
	const shortestPhone = 7
	if _, err := netip.ParseAddr(number); err == nil {
		return true
	}
	digits := 0
	for _, r := range number {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	isVersion := patterns().Build.MatchString(number) && c.inEvidence(number)
	return digits >= shortestPhone && !isVersion
}
