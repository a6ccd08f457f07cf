package simd

import "github.com/lanewise-go/lanewise/templates/lane"

// shortcut is a body in which each lane.Shortcut has its quick value.
type shortcut struct {
	body []lane.Node
	// barred is the mask of lanes for which that body is wrong.
	barred lane.Node
}

// findShortcut returns nil if a program has none. It lowers what it finds by rewrite.
func findShortcut(p lane.Program, rewrite func(lane.Node) lane.Node) *shortcut {
	var allowed lane.Value
	quick := lane.Rule(func(n lane.Node) lane.Value {
		if n.Op() != lane.Shortcut {
			return lane.Value{}
		}
		mask, value, _ := n.Operands()
		if allowed.Exists() && allowed.Node != mask.Node {
			mask = mask.And(allowed)
		}
		allowed = mask
		return value
	})
	body := p.Rewrite(quick).Transform(rewrite).Body()
	if !allowed.Exists() {
		return nil
	}
	return &shortcut{body, rewrite(allowed.Not().Node)}
}

// singleStep does one register's worth, by the shortcut if every lane may take it. Data
// with long runs of NaN or zero is then no slower than in a scalar loop that tests for those.
func (b *builder) singleStep() {
	spans := spansOf(1, b.lanes)
	if b.shortcut == nil {
		b.step(spans[0])
		return
	}
	full, next := b.f.NewLabel("full"), b.f.NewLabel("next")
	barred := b.evaluate(b.prepare([]lane.Node{b.shortcut.barred}), spans, nil)[0]
	b.JumpIfAny(true, barred, b.shortcut.barred.Type(), b.lanes, full)
	b.store(b.evaluate(b.prepare(b.shortcut.body), spans, nil), spans)
	b.Jump(next)
	b.f.Bind(full)
	b.step(spans[0])
	b.f.Bind(next)
}
