package value

import "errors"

// Origin is the point about which an element is transformed.
type Origin struct{ X, Y, Z Length }

// coordinate is one word of an origin. Its axis is 'x' or 'y' if a keyword fixes
// it, 'c' for the centre, and 0 for a length.
type coordinate struct {
	quantity
	axis byte
}

var sides = map[string]coordinate{
	"left": {axis: 'x'}, "right": {percent(100), 'x'},
	"top": {axis: 'y'}, "bottom": {percent(100), 'y'},
	"center": {percent(50), 'c'},
}

func percent(n float64) quantity {
	return quantity{Length: Length{Fraction: n / 100}, kind: isPercentage}
}

var errOrigin = errors.New("not a position")

// ParseOrigin reads transform-origin.
func ParseOrigin(text string, c *Context) (Origin, error) {
	s := Scan(text)
	a, err := sequence(&s, 3, func() (coordinate, error) {
		if word := s.keyword(); word != "" {
			side, ok := sides[word]
			if !ok {
				return side, errOrigin
			}
			return side, nil
		}
		q, err := s.expect(c, errLength)
		if err == nil {
			_, err = q.asLength(c)
		}
		return coordinate{quantity: q}, err
	})
	if err != nil {
		return Origin{}, err
	}
	var z Length
	if len(a) == 3 {
		z, err = a[2].asDepth(c)
		if err != nil || a[2].axis != 0 {
			return Origin{}, errOrigin
		}
	}
	a = append(a, sides["center"])
	x, y := a[0], a[1]
	if x.axis != 0 && y.axis != 0 && (x.axis == 'y' || y.axis == 'x') {
		x, y = y, x
	}
	if x.axis == 'y' || y.axis == 'x' {
		return Origin{}, errOrigin
	}
	return Origin{x.Length, y.Length, z}, nil
}
