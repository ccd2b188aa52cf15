package cri

// Stream says how the client hears of changes in the runtime between two listings.
type Stream string

// The values of runtime.stream.
const (
	// StreamAuto picks the best mode that is safe on the runtime at hand.
	StreamAuto Stream = "Auto"
	// StreamContainerd subscribes to containerd's own events.
	StreamContainerd Stream = "Containerd"
	// StreamCRI subscribes to CRI's container events.
	StreamCRI Stream = "CRI"
	// StreamPoll subscribes to nothing and relies on listings alone.
	StreamPoll Stream = "Poll"
)
