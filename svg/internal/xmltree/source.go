package xmltree

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/downhill/downhill/svg/internal/report"
)

// ErrTooLarge refuses a file of more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("the file is larger than the limit of %d MB", MaxBytes/1_000_000)

// ReadText reads a file, unpacks it if it is gzipped, and returns it in UTF-8, with
// the number of bytes that it read.
func ReadText(r io.Reader, log *report.Log) (text string, size int64, err error) {
	counted := &countingReader{r: r}
	buffered := bufio.NewReader(counted)
	magic, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", 0, err
	}
	read := readAll
	if string(magic) == "\x1f\x8b" {
		read = counted.unpack
	}
	raw, err := read(buffered)
	if err != nil {
		return "", 0, err
	}
	text, err = decode(raw, log)
	return text, counted.n, err
}

type countingReader struct {
	r io.Reader
	n int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

var errGzipRatio = fmt.Errorf("the gzip data grows more than the limit of %d times; if you trust it, unpack it first", MaxGzipRatio)

// unpack reads gzip data from r, which reads from c.
func (c *countingReader) unpack(r io.Reader) (string, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return "", fmt.Errorf("the gzip data is damaged: %w", err)
	}
	text, err := readAll(&growthLimit{packed: c, unpacked: countingReader{r: unpacked}})
	if err != nil && !errors.Is(err, errGzipRatio) && !errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("the gzip data is damaged or cut short: %w", err)
	}
	return text, err
}

// growthLimit reads unpacked data, as long as that is within [MaxGzipRatio] of the packed.
type growthLimit struct {
	packed   *countingReader
	unpacked countingReader
}

func (g *growthLimit) Read(p []byte) (int, error) {
	if g.unpacked.n > freeGrowth+MaxGzipRatio*g.packed.n {
		return 0, errGzipRatio
	}
	return g.unpacked.Read(p)
}

func readAll(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(data) > MaxBytes {
		return "", ErrTooLarge
	}
	return string(data), err
}

// signatures are the first bytes that settle an encoding, longest first (XML 1.0, appendix F).
var signatures = []struct {
	prefix   string
	encoding encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xef\xbb\xbf", unicode.UTF8BOM},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{"<\x00", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\x00<", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)["']`)

func decode(raw string, log *report.Log) (string, error) {
	for _, s := range signatures {
		if strings.HasPrefix(raw, s.prefix) {
			return convert(raw, s.encoding)
		}
	}
	if match := declaredEncoding.FindStringSubmatch(raw[:min(len(raw), 1024)]); match != nil {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		if name := match[1]; !strings.HasPrefix(strings.ToLower(name), "utf") {
			if declared := encodingNamed(name); declared != nil {
				return convert(raw, declared)
			}
			return raw, report.Errorf(0, `unknown encoding "%s"`, report.Text(name))
		}
	}
	if utf8.ValidString(raw) {
		return raw, nil
	}
	log.Warnf(firstInvalid(raw), "the file is not UTF-8 and declares no other encoding; read as Windows-1252")
	return convert(raw, charmap.Windows1252)
}

// encodingNamed knows the names that browsers know, and Python's "latin-1".
func encodingNamed(name string) encoding.Encoding {
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
		if e, err := htmlindex.Get(spelling); err == nil {
			return e
		}
	}
	return nil
}

func convert(raw string, from encoding.Encoding) (string, error) {
	return readAll(from.NewDecoder().Reader(strings.NewReader(raw)))
}

func firstInvalid(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return 0
}
