package tick

import "github.com/downhill/downhill/internal/system/timescale"

// appendScales appends the pauses and time scales, for the other systems that obey them.
func (l *Loop) appendScales(dst []timescale.Scale) []timescale.Scale {
	for i := range l.records.rows {
		if r := &l.records.rows[i]; r.paced && r.pace.speed() != 1 && l.graph.Alive(r.node) {
			dst = append(dst, timescale.Scale{Node: r.node, Factor: r.pace.speed()})
		}
	}
	return dst
}
