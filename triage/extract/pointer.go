package extract

// LinksToMore reports whether a text links to something that could tell more
// than it does. A picture does not count, nor a link that leads nowhere.
func LinksToMore(text, product string) bool {
	_, found := asWritten(text).firstLink(func(url string) bool {
		return !leadsNowhere(url) && !isHomePage(url, product) && !isPicture(url)
	})
	return found
}
