package protocol

import "gdprank/crdt"

const (
	// chunkSize bounds the records of one message. One record may be larger, and then goes alone.
	chunkSize = 4 << 20
	// maxBurst is the most datagrams that a push is split into. Streams are dear: each uses up a port for a minute.
	maxBurst = 16
)

// An Outgoing is a message to send.
type Outgoing struct {
	Message
	Stream bool // over TCP, not UDP
}

// Next returns all that a peer is owed right now, reading the records from the log. Call it after the peer's Wake,
// once the previous messages are sent, and from one goroutine per peer. An error means that the log is damaged.
func (m *Machine) Next(id ID) ([]Outgoing, error) {
	d := m.collect(id)
	supplied, err := m.read(d.supply)
	if err != nil {
		return nil, err
	}
	pushed, err := m.read(d.push)
	if err != nil {
		return nil, err
	}
	if len(pushed) > 0 && pushed[len(pushed)-1].Dot != d.push[0].last() {
		m.pushRest(id, pushed[len(pushed)-1].Dot)
	}
	if d.supply != nil {
		d.messages = append(d.messages, Message{Kind: Supply, Records: supplied})
	}
	if len(pushed) > 0 || len(d.asks) > 0 {
		d.messages = append(d.messages, burst(Message{Kind: Push, Spans: d.asks, Records: pushed}, d.stream)...)
	}
	out := make([]Outgoing, len(d.messages))
	for i, message := range d.messages {
		message.From, message.Streams = m.Self, d.askForStreams
		out[i] = Outgoing{message, d.stream || message.size() > datagramSize}
	}
	return out, nil
}

// A debt is what a peer is owed, with its records still to be read.
type debt struct {
	messages              []Message
	supply, push, asks    []Span
	stream, askForStreams bool
}

func (m *Machine) collect(id ID) (d debt) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.peer(id)
	if p == nil {
		return d
	}
	if held := m.confirmable(p); held != nil {
		d.messages = append(d.messages, Message{Kind: Confirm, Spans: held})
	}
	if p.report != nil {
		report := Message{Kind: Report, Digest: m.ownDigest(), Clock: m.Clock().UnixMicro(), Echo: p.report.Clock}
		if report.Digest != p.report.Digest {
			report.Spans = spansOf(m.durable)
		}
		d.messages = append(d.messages, report)
	}
	if p.probe {
		d.messages = append(d.messages, Message{Kind: Probe, Digest: m.ownDigest(), Clock: m.Clock().UnixMicro()})
	}
	if p.offer {
		d.messages = append(d.messages, Message{Kind: Offer, Spans: spansOf(m.durable)})
	}
	if p.pull != nil {
		d.messages = append(d.messages, Message{Kind: Pull, Spans: p.pull})
	}
	for _, span := range p.supply {
		if span.Last = min(span.Last, m.durable[span.Origin]); span.First <= span.Last {
			d.supply = append(d.supply, span)
		}
	}
	if p.pushed.Origin != m.own.Origin { // what is left of an abandoned origin goes by repair
		p.pushed = crdt.Dot{Origin: m.own.Origin}
	}
	if p.pushed != m.own {
		d.push = []Span{{m.own.Origin, p.pushed.Number + 1, m.own.Number}}
	}
	d.asks, d.askForStreams = p.asks, m.now < p.askByStream
	d.stream = d.askForStreams || m.now < p.answerByStream
	p.report, p.probe, p.offer, p.pull, p.supply, p.asks, p.pushed = nil, false, false, nil, nil, nil, m.own
	return d
}

// pushRest notes that a push ended early, at the bound of a chunk.
func (m *Machine) pushRest(id ID, last crdt.Dot) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.peer(id); p != nil {
		p.pushed = last
		p.Wake()
	}
}

// read returns about one chunk of the spans' records. It runs unlocked: records on disk never change.
func (m *Machine) read(spans []Span) (records []crdt.Record, err error) {
	budget := chunkSize
	for _, span := range spans {
		more, err := m.Log.Read(crdt.Dot{Origin: span.Origin, Number: span.First}, span.Last, budget)
		if err != nil {
			return nil, err
		}
		records = append(records, more...)
		budget -= Message{Records: more}.size()
		if budget <= 0 || more[len(more)-1].Number < span.Last {
			break
		}
	}
	return records, nil
}

// burst splits a push into datagrams if a few are enough, and otherwise leaves it whole, for a stream.
func burst(whole Message, stream bool) []Message {
	if stream || whole.size() <= datagramSize || whole.size() > maxBurst*datagramSize || len(whole.Records) == 0 {
		return []Message{whole}
	}
	parts := []Message{{Kind: Push, Spans: whole.Spans}}
	for i := range whole.Records {
		part := &parts[len(parts)-1]
		part.Records = whole.Records[part.Behind : i+1]
		if part.size() > datagramSize && len(part.Records) > 1 {
			part.Records = part.Records[:len(part.Records)-1]
			parts = append(parts, Message{Kind: Push, Behind: uint64(i), Records: whole.Records[i : i+1]})
		}
		if parts[len(parts)-1].size() > datagramSize {
			return []Message{whole}
		}
	}
	return parts
}
