package report

import (
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

const lineWidth = 80

// Painter colours text for a terminal, and leaves it plain for anything else.
type Painter struct{ Enabled bool }

// IsTerminal reports whether out is a terminal that understands escape codes.
func IsTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return false
	}
	// Windows Terminal names itself; the older console there shows the codes as text.
	name := os.Getenv("TERM")
	return name != "" && name != "dumb" || os.Getenv("WT_SESSION") != ""
}

// PainterFor returns the painter that suits out and the user's NO_COLOR.
func PainterFor(out io.Writer) Painter {
	return Painter{IsTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func (p Painter) paint(code, text string) string {
	if !p.Enabled {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold marks a heading.
func (p Painter) Bold(text string) string { return p.paint("1", text) }

// Faint marks an aside.
func (p Painter) Faint(text string) string { return p.paint("2", text) }

// Red marks a failure.
func (p Painter) Red(text string) string { return p.paint("31", text) }

// Green marks a success.
func (p Painter) Green(text string) string { return p.paint("32", text) }

// Clear starts a fresh screen, or else a fresh paragraph.
func (p Painter) Clear() string {
	if !p.Enabled {
		return "\n"
	}
	return "\x1b[H\x1b[2J"
}

// Plain replaces control characters, so that text cannot command a terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Indent puts a label before plain text, and aligns the later lines with the first.
func Indent(label, text string) string {
	margin := strings.Repeat(" ", utf8.RuneCountInString(label))
	return label + strings.ReplaceAll(strings.TrimRight(Plain(text), "\n"), "\n", "\n"+margin)
}

// Wrap is Indent, and also breaks long lines between words.
func Wrap(label, text string) string {
	room := lineWidth - utf8.RuneCountInString(label)
	var wrapped strings.Builder
	for line := range strings.Lines(text) {
		used := 0
		for _, word := range strings.SplitAfter(line, " ") {
			if used > 0 && used+utf8.RuneCountInString(strings.TrimSpace(word)) > room {
				wrapped.WriteString("\n")
				used = 0
			}
			wrapped.WriteString(word)
			used += utf8.RuneCountInString(word)
		}
	}
	return Indent(label, strings.ReplaceAll(wrapped.String(), " \n", "\n"))
}
