package pglog

import (
	"bytes"
	"fmt"
	"slices"
)

// translatedLabels are LOG, WARNING, ERROR and FATAL in the server's translations.
var translatedLabels = words("FEHLER", "WARNUNG", "ERREUR", "ATTENTION", "PERINGATAN", "ERRORE", "FATALE", "ATTENZIONE",
	"ჟურნალი", "შეცდომა", "로그", "오류", "DZIENNIK", "BŁĄD", "ERRO", "AVISO", "СООБЩЕНИЕ", "ОШИБКА", "ВАЖНО", "LOGG", "FEL",
	"FATALT", "UYARI", "HATA", "ЗАПИСУВАННЯ", "ПОМИЛКА", "日志", "错误", "致命错误")

// translatedTopics are "logical replication" in the languages that leave LOG as it is.
var translatedTopics = newWordSet("logische replikation", "logical-replication-", "replicación lógica", "réplication logique",
	"replica logica", "論理レプリケーション", "replicação lógica", "mantıksal replikasyon", "replikasi logis")

func words(list ...string) (out [][]byte) {
	for _, word := range list {
		out = append(out, []byte(word))
	}
	return out
}

// languageState looks for signs of lc_messages. One English line about logical
// replication settles the matter: a session may have a language of its own.
type languageState struct {
	english    bool
	translated int // the first such line
}

func (s *languageState) observe(line int, severity, message []byte) {
	if s.english {
		return
	}
	message = message[:min(len(message), 200)]
	s.english = bytes.HasPrefix(message, []byte("logical replication ")) && bytes.Contains(message, []byte(" has started"))
	if s.translated != 0 {
		return
	}
	labelled := string(severity) != "LOG" && slices.ContainsFunc(translatedLabels, func(label []byte) bool { return bytes.Equal(severity, label) })
	if (labelled || translatedTopics.anyIn(message)) && !bytes.Contains(message, []byte("statement: ")) {
		s.translated = line
	}
}

// observeUnlabelled takes a line that has no English label.
func (s *languageState) observeUnlabelled(line int, text []byte) {
	if s.english || s.translated != 0 {
		return
	}
	for before := range bytes.SplitSeq(text[:min(len(text), maxPrefix)], []byte(": ")) {
		for _, label := range translatedLabels {
			if len(before) < len(text) && bytes.HasSuffix(before, label) {
				s.translated = line
			}
		}
	}
}

func (s *languageState) verdict() error {
	if s.english || s.translated == 0 {
		return nil
	}
	return fmt.Errorf("line %d is translated, and only English messages can be read; set lc_messages = 'C' on the subscriber", s.translated)
}
