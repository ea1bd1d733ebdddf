package tick

// debt is the time that a behavior, or the members of a scope, have yet to get because of
// staggers. Part of it is still held by the scopes above, and trickles down at their turns.
// An edit changes that part, and owed makes up for it, so that no time is made or lost.
type debt struct {
	owed float64
	// above is the part that the scopes above held when the record was taken out of its list.
	above float64
}

// pendingFor returns the time that each member of a scope will get from it and from those
// above. No edit changes that, so it is worked out once in each catching up, before the scope's
// top record changes.
func (l *Loop) pendingFor(id scopeID) float64 {
	c := &l.catchUp
	first := len(c.known)
	for at := id; !l.scopes[at].pendingKnown; {
		c.known = append(c.known, at)
		top := &l.records.rows[l.scopes[at].top]
		if !top.listed {
			break
		}
		at = top.in
	}
	for i := len(c.known) - 1; i >= first; i-- {
		s := &l.scopes[c.known[i]]
		above := s.debt.above
		if top := &l.records.rows[s.top]; top.listed {
			_, above = l.shares(top, l.scopes[top.in].pending)
		}
		s.pending, s.pendingKnown = s.debt.owed+above, true
	}
	return l.scopes[id].pending
}

func (l *Loop) forgetPending() {
	for _, id := range l.catchUp.known {
		l.scopes[id].pendingKnown = false
	}
	l.catchUp.known = l.catchUp.known[:0]
}

// shares returns how much of the time that is pending for r's scope reaches its behavior, and
// the members of its own scope. What a barrier passes on is its own affair.
func (l *Loop) shares(r *record, pending float64) (behavior, members float64) {
	if r.own == 0 {
		return pending, 0
	}
	own := &l.scopes[r.own]
	pending = float64(pending * float64(own.pace.speed()))
	if own.barrier {
		return pending, 0
	}
	return pending, pending
}

// noteDebt comes before a listed record is taken out of its list.
func (l *Loop) noteDebt(r *record) {
	behavior, members := l.shares(r, l.pendingFor(r.in))
	r.debt.above = behavior
	if r.own != 0 {
		l.scopes[r.own].debt.above = members
	}
}

// rebaseDebt comes before a record is listed in a scope.
func (l *Loop) rebaseDebt(r *record, in scopeID) {
	behavior, members := l.shares(r, l.pendingFor(in))
	r.debt.owed += r.debt.above - behavior
	owing := r.debt.owed != 0
	if r.own != 0 {
		l.pendingFor(r.own)
		own := &l.scopes[r.own].debt
		own.owed += own.above - members
		owing = owing || own.owed != 0
	}
	l.scopes[in].owing = l.scopes[in].owing || owing
}

// takeTurn adds dt to what r is owed, and counts down. Once it is r's turn, it returns all
// the time for its behavior, and for the members of its scope.
func (l *Loop) takeTurn(r *record, dt float32, v *visit) (behavior, members float32, due bool) {
	var own *debt
	share, membersShare := l.shares(r, 1)
	r.debt.owed += float64(float32(dt * float32(share)))
	if r.own != 0 {
		own = &l.scopes[r.own].debt
		own.owed += float64(float32(dt * float32(membersShare)))
	}
	r.wait--
	if r.wait >= 0 {
		return 0, 0, false
	}
	r.wait = v.scope.pace.groups - 1
	if share == 0 {
		v.owing = v.owing || r.debt.owed != 0 || own.owed != 0
		return 0, 0, false
	}
	behavior, r.debt.owed = float32(r.debt.owed), 0
	if own != nil && membersShare != 0 {
		members, own.owed = float32(own.owed), 0
	}
	return behavior, members, true
}
