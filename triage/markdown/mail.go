package markdown

import (
	"slices"
	"strings"
)

// mailHeaders are the first two headers of an earlier mail, in the languages that Outlook is most used in.
var mailHeaders = [][2]string{
	{"From", "Sent"}, {"From", "Date"}, {"Von", "Gesendet"}, {"De", "Envoyé"}, {"De", "Enviado"}, {"De", "Enviada"},
	{"Da", "Inviato"}, {"Van", "Verzonden"}, {"От", "Отправлено"}, {"发件人", "发送时间"}, {"差出人", "送信日時"},
}

// Newest returns a comment up to the earlier mails that some programs append to a reply without quoting them.
func Newest(comment string) string {
	var previous Line
	for line := range Lines(comment) {
		if line.Kind == Prose && strings.EqualFold(strings.Trim(line.Text, "*-_ "), "Original Message") {
			return comment[:line.Offset]
		}
		if line.Kind == Prose && slices.Contains(mailHeaders, [2]string{header(previous.Text), header(line.Text)}) {
			return comment[:previous.Offset]
		}
		previous = line
	}
	return comment
}

func header(line string) string {
	end := strings.IndexAny(line, ":：")
	if end >= 0 {
		return strings.Trim(line[:end], "* \u00a0")
	}
	return ""
}
