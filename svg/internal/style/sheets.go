package style

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/css"
	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// rule is what a selector brings to the elements that it matches.
type rule struct {
	settings    *[]setting
	specificity rank
}

func (c *Cascade) readSheets() error {
	var parser css.Parser
	var place rank
	var preferred string
	for _, sheet := range c.tree.Sheets {
		if kind, _ := c.tree.Attr(sheet.Element, "type"); kind != "" && !value.Is(kind, "text/css") {
			continue
		}
		// Sheets with titles are alternatives, of which those with the first title count.
		title, _ := c.tree.Attr(sheet.Element, "title")
		preferred = cmp.Or(preferred, title)
		if title != "" && title != preferred || !c.isForScreen(sheet.Element) {
			continue
		}
		rules, err := parser.Sheet(sheet.Text)
		for i := 0; err == nil && i < len(rules); i++ {
			place++
			err = c.addRule(&parser, rules[i], place, sheet)
		}
		if err != nil {
			return report.Errorf(c.tree.Offset(sheet.Element), "%v", err)
		}
	}
	return nil
}

// isForScreen reports whether the media of a <style> element include ours.
func (c *Cascade) isForScreen(e xmltree.ID) bool {
	media, _ := c.tree.Attr(e, "media")
	applies, known := css.Media(media)
	if !known {
		c.log.Warnf(c.tree.Offset(e), `<style media="%s"> is ignored: downhill does not read this condition`, report.Text(media))
	}
	return applies
}

func (c *Cascade) addRule(parser *css.Parser, r css.Rule, place rank, sheet *xmltree.Sheet) error {
	offset := sheet.Offset(r.Offset)
	switch keyword, rest := css.AtRule(r.Prelude); {
	case keyword == "import":
		c.log.Warnf(offset, "%s is ignored: other files are never opened", report.Text(r.Prelude))
	case keyword == "namespace" && isForeignDefault(rest):
		c.log.Warnf(offset, "%s is ignored: downhill applies the sheet's rules to SVG elements", report.Text(r.Prelude))
	}
	if !matters(r.Declarations, true) {
		return nil
	}
	selectors, err := parser.Selectors(r.Prelude)
	if errors.Is(err, css.ErrTooLong) {
		return err
	}
	root := slices.ContainsFunc(selectors, c.rules.MatchesRoot)
	// What a rule nested in another selects is not known from its own prelude.
	nested := r.Within != "" && !strings.HasPrefix(r.Within, "@")
	switch {
	case !matters(r.Declarations, root || nested || errors.Is(err, css.ErrComplex)):
		return nil
	case r.Within != "":
		c.log.Warnf(offset, `the rule for "%s" is ignored: downhill does not read rules inside "%s"`, report.Text(r.Prelude), report.Text(r.Within))
		return nil
	case err != nil:
		c.log.Warnf(offset, `the rule for "%s" is not applied in full: %v`, report.Text(r.Prelude), err)
	}
	settings := c.byPrelude[r.Prelude]
	if settings == nil {
		settings = new([]setting)
		c.byPrelude[r.Prelude] = settings
		for _, s := range selectors {
			c.rules.Add(s, rule{settings, rank(s.Specificity) << specificityShift})
		}
	}
	for _, next := range c.compile(r.Declarations, fromSheet, root, sheet.Offset) {
		next.rank |= place
		*settings = with(*settings, next)
	}
	return nil
}

// isForeignDefault reports whether what follows @namespace has no prefix, and is not SVG's namespace.
func isForeignDefault(text string) bool {
	text = value.Trim(text)
	if uri, _, ok := cutFunction(text, "url"); ok {
		return uri != xmltree.SVGURI
	}
	uri := strings.Trim(text, `"'`)
	return strings.IndexAny(text, `"'`) == 0 && uri != xmltree.SVGURI
}

// matters reports whether any of the declarations has a known property. If root, they may reach the root.
func matters(declarations []css.Declaration, root bool) bool {
	return slices.ContainsFunc(declarations, func(d css.Declaration) bool {
		known := properties.css[d.Name]
		return known != nil && (root || !known[0].rootOnly)
	})
}
