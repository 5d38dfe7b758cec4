package protocol

import "gdprank/crdt"

// maxBurst is the most datagrams that a push is split into.
// Streams are costly: each uses up a port for a minute.
const maxBurst = 16

// An Outgoing is a message to send.
type Outgoing struct {
	Message
	Stream bool // over TCP, not UDP
}

// Next returns all that a peer is owed right now, reading the records from the log. Call it after the peer's Wake or
// WakeSoon, once the previous messages are sent, and from one goroutine per peer. An error means that the log is damaged.
func (m *Machine) Next(id ID) ([]Outgoing, error) {
	plan := m.planFor(id)
	// The log is read with the machine unlocked: records on disk never change.
	supply, err := plan.readSupply(m.config.Log)
	if err != nil {
		return nil, err
	}
	push, err := plan.readPush(m.config.Log)
	if err != nil {
		return nil, err
	}
	var out []Outgoing
	for _, messages := range [][]Message{plan.messages, supply, push} {
		for _, message := range messages {
			message.From, message.Streams = m.config.Self, plan.askForStreams
			message.Budget, message.Stage = plan.budget, plan.stage
			out = append(out, Outgoing{Message: message, Stream: plan.stream || message.size() > datagramSize})
		}
	}
	return out, nil
}

// A sendPlan is what Next will send a peer. It is made with the machine locked, and its records are read afterwards.
type sendPlan struct {
	messages []Message // those without records

	pull      Message // its pull, with the Spans cut down to what is held
	push      *Span   // new records of this process
	pushLimit int
	asks      []Span // what it is to confirm

	// What goes with every message.
	stream, askForStreams bool
	budget                int
	stage                 Stage
}

func (m *Machine) planFor(id ID) sendPlan {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.byID[id]
	if p == nil {
		return sendPlan{}
	}
	due := p.owed
	p.owed = owed{}

	plan := sendPlan{
		messages:      m.messagesFor(p, due),
		push:          m.unpushed(p),
		pushLimit:     p.link.pushLimit(),
		asks:          due.asks,
		askForStreams: m.now < p.contact.wantTCPUntil,
		budget:        p.link.budget,
		stage:         m.Stage(),
	}
	plan.stream = plan.askForStreams || m.now < p.contact.peerWantsTCPUntil
	if m.linkBusy() {
		plan.budget = minBudget // so that peers push no more streams into it
	}
	if due.supplyFor != nil {
		plan.pull = *due.supplyFor
		plan.pull.Spans = m.heldOf(plan.pull.Spans)
	}
	return plan
}

func (m *Machine) messagesFor(p *peer, due owed) (messages []Message) {
	if held := m.confirmable(p); held != nil {
		messages = append(messages, Message{Kind: Confirm, Spans: held})
	}
	if due.reportFor != nil {
		messages = append(messages, m.report(*due.reportFor))
	}
	if due.detailFor != nil {
		detail := Message{Kind: Detail, Serial: due.detailFor.Serial}
		for _, section := range due.detailFor.Sections {
			m.held.describe(section, &detail)
		}
		messages = append(messages, detail)
	}
	if due.probe {
		messages = append(messages, Message{Kind: Probe, Digest: m.held.wholeDigest(), Clock: m.config.Clock().UnixMicro()})
	}
	if due.compare != nil {
		messages = append(messages, *due.compare)
	}
	if due.offer != nil {
		messages = append(messages, Message{Kind: Offer, Spans: due.offer})
	}
	if due.pull != nil {
		messages = append(messages, *due.pull)
	}
	return messages
}

// unpushed returns the records of this process that a peer has not been told of, and counts them as told.
func (m *Machine) unpushed(p *peer) *Span {
	if p.pushed == m.own {
		return nil
	}
	span := Span{m.own.Origin, 1, m.own.Number}
	if p.pushed.Origin == m.own.Origin { // if not, what is left of the abandoned origin goes by repair
		span.First = p.pushed.Number + 1
	}
	p.pushed = m.own
	return &span
}

func (m *Machine) heldOf(spans []Span) (held []Span) {
	for _, span := range spans {
		span.Last = min(span.Last, m.held.vector[span.Origin])
		if span.First <= span.Last {
			held = append(held, span)
		}
	}
	return held
}

// readSupply answers the pull with the records that fit its budget, or with a part of the first if that does not.
func (plan sendPlan) readSupply(log Log) ([]Message, error) {
	if len(plan.pull.Spans) == 0 {
		return nil, nil
	}
	budget := min(max(plan.pull.Budget, minBudget), maxBudget)
	records, err := readWithin(log, plan.pull.Spans, budget)
	if err != nil {
		return nil, err
	}
	supply := Message{Kind: Supply, Serial: plan.pull.Serial}
	first, offset := records[0], plan.pull.Part.Offset
	size := len(first.Encoded)
	if size <= budget && offset == 0 || offset >= size {
		supply.Records = records
	} else {
		supply.Spans = []Span{{first.Origin, first.Number, first.Number}}
		supply.Part = Part{Offset: offset, Size: size, Bytes: first.Encoded[offset:min(offset+budget, size)]}
	}
	return []Message{supply}, nil
}

// readWithin returns the spans' records in order as far as they fit the budget, and always the first.
func readWithin(log Log, spans []Span, budget int) (records []crdt.Record, _ error) {
	for _, span := range spans {
		more, err := log.Read(span.first(), span.Last, budget)
		if err != nil {
			return nil, err
		}
		if len(records) > 0 && len(more[0].Encoded) > budget {
			break
		}
		records = append(records, more...)
		budget -= sizeOf(more)
		if budget <= 0 || more[len(more)-1].Number < span.Last {
			break
		}
	}
	return records, nil
}

// readPush returns the messages that carry new records and requests to confirm.
// Records that are too much for the link are only offered, and the peer pulls them at its own pace.
func (plan sendPlan) readPush(log Log) (messages []Message, _ error) {
	push := Message{Kind: Push, Spans: plan.asks}
	if plan.push != nil {
		records, err := log.Read(plan.push.first(), plan.push.Last, plan.pushLimit)
		if err != nil {
			return nil, err
		}
		if records[len(records)-1].Dot == plan.push.last() && sizeOf(records) <= plan.pushLimit {
			push.Records = records
		} else {
			messages = append(messages, Message{Kind: Offer, Spans: []Span{*plan.push}})
		}
	}
	switch {
	case len(push.Records) > 0 && !plan.stream:
		messages = append(messages, burst(push)...)
	case len(push.Records) > 0 || len(push.Spans) > 0:
		messages = append(messages, push)
	}
	return messages, nil
}

// burst splits a push into datagrams if a few are enough, and otherwise leaves it whole, for a stream.
// The first records go last. The peer can commit none before them, so as a rule it commits all with one fsync.
func burst(whole Message) []Message {
	if whole.size() > maxBurst*datagramSize {
		return []Message{whole}
	}
	var datagrams []Message
	datagram := Message{Kind: Push, Spans: whole.Spans}
	for i := range whole.Records {
		record := whole.Records[i : i+1]
		if len(datagram.Records) > 0 && datagram.size()+sizeOf(record) > datagramSize {
			datagrams = append(datagrams, datagram)
			datagram = Message{Kind: Push, Behind: uint64(i)}
		}
		datagram.Records = whole.Records[datagram.Behind : i+1]
		if datagram.size() > datagramSize {
			return []Message{whole}
		}
	}
	datagrams = append(datagrams, datagram)
	return append(datagrams[1:], datagrams[0])
}
