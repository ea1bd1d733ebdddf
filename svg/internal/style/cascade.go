package style

import (
	"errors"
	"slices"
	"strings"

	"github.com/downhill/downhill/svg/internal/css"
	"github.com/downhill/downhill/svg/internal/report"
	"github.com/downhill/downhill/svg/internal/value"
	"github.com/downhill/downhill/svg/internal/xmltree"
)

// rank orders the values for one slot. From the top: importance, origin, specificity, place.
type rank uint64

const (
	fromOldAttribute rank = 1 // xlink:href, which href beats
	fromAttribute    rank = 2
	fromSheet        rank = 1 << 60
	fromInline       rank = 1 << 61
	important        rank = 1 << 62

	specificityShift = 24
)

// setting is a parsed value, ready to be applied any number of times.
type setting struct {
	set  setter
	rank rank
	slot slot
}

// Cascade computes the styles of one document.
type Cascade struct {
	reader
	log   *report.Log
	rules *css.Matcher[rule]
	// byPrelude joins the rules that have the same selectors, as the icons of a sheet do, so that each is matched once.
	byPrelude map[string]*[]setting
	// copied keeps the settings of elements under a <use>, which may be needed a million times.
	copied map[xmltree.ID][]setting
	// inline keeps recent style attributes, which editors repeat on every element.
	inline  map[string][]setting
	scratch []setting
	faults  int
	ranks   [maxSlots]rank
}

// New reads the style sheets of tree.
func New(tree *xmltree.Tree, window value.Size, language string, log *report.Log) (*Cascade, error) {
	c := &Cascade{
		reader:    reader{Context: value.Context{Window: window}, tree: tree, language: language},
		log:       log,
		rules:     css.NewMatcher[rule](tree),
		byPrelude: map[string]*[]setting{},
		copied:    map[xmltree.ID][]setting{},
		inline:    map[string][]setting{},
	}
	return c, c.readSheets()
}

// Compute fills s with the style of e. The scope is the target of the innermost <use>, or the root.
func (c *Cascade) Compute(s, parent *Style, e, scope xmltree.ID) error {
	settings, err := c.settingsOf(e, scope != 0)
	if err != nil {
		return err
	}
	s.Inherited, s.Own = parent.Inherited, unstyled.Own
	clear(c.ranks[:])
	apply := func(settings []setting, base rank) {
		for _, setting := range settings {
			if r := base | setting.rank; r >= c.ranks[setting.slot] {
				c.ranks[setting.slot] = r
				setting.set(s, parent)
			}
		}
	}
	apply(settings, 0)
	if err := c.rules.Match(e, scope, func(r rule) { apply(*r.settings, r.specificity) }); err != nil {
		return report.Errorf(c.tree.Offset(e), "%v", err)
	}
	s.settleFont(parent, e == 0)
	if e == 0 && s.Origin == nil {
		s.Origin = &centre
	}
	return nil
}

// settingsOf returns what e's attributes say. The result is good until the next call.
func (c *Cascade) settingsOf(e xmltree.ID, copied bool) ([]setting, error) {
	if settings, ok := c.copied[e]; ok {
		return settings, nil
	}
	settings := c.scratch[:0]
	for a := range c.tree.Attrs(e) {
		if a.Name != "style" {
			settings = c.appendAttribute(settings, e, a)
			continue
		}
		inline, err := c.inlineSettings(a, e == 0)
		if err != nil {
			return nil, report.Errorf(a.Offset, "%v", err)
		}
		settings = append(settings, inline...)
	}
	c.scratch = settings
	if copied {
		c.copied[e] = slices.Clone(settings)
	}
	return settings, nil
}

func (c *Cascade) appendAttribute(settings []setting, e xmltree.ID, a xmltree.Attr) []setting {
	for _, p := range properties.attributes[a.Name] {
		if !p.appliesTo(c.tree.Name(e)) || p.rootOnly && e != 0 {
			continue
		}
		text := a.Value
		if !p.ownSyntax {
			text = css.WithoutComments(text)
		}
		c.Unitless = true
		set, err := c.parse(p, value.Trim(text))
		if err != nil {
			c.warn(a.Offset, report.Text(a.Name).String()+`="`+report.Text(a.Value).String()+`"`, set != nil, err)
		}
		if set != nil {
			r := fromAttribute
			if a.Name == "xlink:href" {
				r = fromOldAttribute
			}
			settings = append(settings, setting{set, r, p.slot})
		}
	}
	return settings
}

func (c *Cascade) inlineSettings(a xmltree.Attr, root bool) ([]setting, error) {
	if settings, ok := c.inline[a.Value]; ok && !root {
		return settings, nil
	}
	declarations, err := css.Inline(a.Value)
	if err != nil {
		return nil, err
	}
	faults := c.faults
	settings := c.compile(declarations, fromInline, root, func(int) int { return a.Offset })
	// A faulty attribute is read again, so that each of its lines gets a warning.
	if c.faults == faults {
		const kept = 1024
		if len(c.inline) == kept {
			clear(c.inline)
		}
		c.inline[a.Value] = settings
	}
	return settings, nil
}

// compile parses declarations, and keeps the one that wins each slot. If root, they may reach the root.
func (c *Cascade) compile(declarations []css.Declaration, origin rank, root bool, locate func(int) int) []setting {
	var settings []setting
	for _, d := range declarations {
		for _, p := range properties.css[d.Name] {
			if p.rootOnly && !root {
				continue
			}
			c.Unitless = origin == fromInline
			set, err := c.parse(p, d.Value)
			if err != nil {
				c.warn(locate(d.Offset), `"`+report.Text(d.Name+": "+d.Value).String()+`"`, set != nil, err)
			}
			if set == nil {
				continue
			}
			next := setting{set, origin, p.slot}
			if d.Important {
				next.rank |= important
			}
			settings = with(settings, next)
		}
	}
	return settings
}

// with adds a setting to a list that has only the winner for each slot.
func with(settings []setting, next setting) []setting {
	i := slices.IndexFunc(settings, func(s setting) bool { return s.slot == next.slot })
	if i < 0 {
		return append(settings, next)
	}
	if next.rank >= settings[i].rank {
		settings[i] = next
	}
	return settings
}

var (
	errGuessed  = errors.New("the unit needs a font's metrics, so the length is an estimate")
	errVariable = errors.New("downhill does not read var()")
)

func (c *Cascade) parse(p property, text string) (setter, error) {
	if p.wide != nil {
		if set := p.wide(text); set != nil {
			return set, nil
		}
	}
	c.Guessed = false
	set, err := p.parse(text, &c.reader)
	switch {
	case err == nil && c.Guessed:
		err = errGuessed
	case err == nil:
	case errors.Is(err, errNoEffect):
		err = nil
	case set == nil && strings.Contains(text, "var("):
		err = errVariable
	}
	return set, err
}

func (c *Cascade) warn(offset int, what string, used bool, err error) {
	c.faults++
	switch {
	case errors.Is(err, errGuessed):
		c.log.Warnf(offset, "%s is not exact: %v", what, err)
	case used:
		c.log.Warnf(offset, "%s: %v", what, err)
	default:
		c.log.Warnf(offset, "%s is ignored: %v", what, err)
	}
}
