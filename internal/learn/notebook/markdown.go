package notebook

import (
	"bytes"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/downhill/downhill/book"
)

// pageName returns the page that a chapter's file becomes.
func pageName(file string) string {
	if file == "README.md" {
		return "index.html"
	}
	return strings.TrimSuffix(file, ".md") + ".html"
}

// blockRenderer makes the HTML of a fenced block.
type blockRenderer func(book.Block) (template.HTML, error)

func (render blockRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		html, err := render(book.BlockOf(n.(*ast.FencedCodeBlock), source))
		if err == nil {
			_, err = w.WriteString(string(html))
		}
		return ast.WalkContinue, err
	})
}

// prose renders a chapter, with its links leading to the other pages.
func prose(chapter book.Chapter, blocks blockRenderer) (template.HTML, error) {
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Typographer),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(blocks, 100))),
	)
	source := []byte(chapter.Markdown)
	document := markdown.Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // The visitor never fails.
		if link, ok := n.(*ast.Link); ok && entering {
			if file, _, _ := strings.Cut(string(link.Destination), "#"); strings.HasSuffix(file, ".md") && !strings.Contains(file, "/") {
				link.Destination = append([]byte(pageName(file)), link.Destination[len(file):]...)
			}
		}
		return ast.WalkContinue, nil
	})
	var html bytes.Buffer
	err := markdown.Renderer().Render(&html, source, document)
	return template.HTML(html.String()), err
}

// goRules tell apart what the editor does. Chroma's own Go lexer comes with all
// its others, which take longer to load than most of downhill's commands to run.
func goRules() chroma.Rules {
	words := func(list string) string { return chroma.Words("", `\b`, strings.Fields(list)...) }
	return chroma.Rules{"root": {
		{Pattern: `//.*|/\*[\s\S]*?\*/`, Type: chroma.Comment},
		{Pattern: `"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\x60[^\x60]*\x60`, Type: chroma.String},
		{Pattern: `\d[\w.]*`, Type: chroma.Number},
		{Pattern: words(`break case chan const continue default defer else fallthrough for func go goto if
			import interface map package range return select struct switch type var`), Type: chroma.Keyword},
		{Pattern: words(`any bool byte error float32 float64 int int32 int64 string uint8 uint16 uint32 uint64`), Type: chroma.Keyword},
		{Pattern: words(`true false nil iota append cap clear copy len make max min new panic`), Type: chroma.NameBuiltin},
		{Pattern: `\w+|[\s\S]`, Type: chroma.Text},
	}}
}

var goLexer = chroma.MustNewLexer(&chroma.Config{Name: "Go"}, goRules)

// highlight returns Go code as escaped HTML, in the classes that the style sheet colours.
func highlight(code string) (template.HTML, error) {
	tokens, err := chroma.Coalesce(goLexer).Tokenise(nil, code)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	formatter := chromahtml.New(chromahtml.WithClasses(true), chromahtml.PreventSurroundingPre(true))
	err = formatter.Format(&html, chroma.MustNewStyle("classes", nil), tokens)
	return template.HTML(html.String()), err
}
