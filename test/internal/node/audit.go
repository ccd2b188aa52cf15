package node

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Request is one API request, as the audit log has it.
type Request struct {
	ID         string    `json:"auditID"`
	Verb       string    `json:"verb"`
	URI        string    `json:"requestURI"`
	UserAgent  string    `json:"userAgent"`
	ReceivedAt time.Time `json:"requestReceivedTimestamp"`
	User       struct {
		Name string `json:"username"`
	} `json:"user"`
	Object struct {
		Resource    string `json:"resource"`
		Subresource string `json:"subresource"`
		Namespace   string `json:"namespace"`
		Name        string `json:"name"`
	} `json:"objectRef"`
	Response struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
}

// IsWrite reports whether the request asked for a change, whatever the answer was.
func (r Request) IsWrite() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb)
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s (%d)", r.Verb, r.URI, r.Response.Code)
}

// Requests returns the requests so far from clients whose user agent starts with the prefix,
// in the order in which they were answered. A watch counts once, when it starts.
func (n *Node) Requests(userAgentPrefix string) ([]Request, error) {
	log, err := os.ReadFile(n.auditPath())
	if err != nil {
		return nil, err
	}
	var requests []Request
	seen := map[string]bool{}
	for line := range bytes.Lines(log) {
		// The last line may be half written. The search spares decoding most of the others.
		if !bytes.HasSuffix(line, []byte("\n")) || !bytes.Contains(line, []byte(`"userAgent":"`+userAgentPrefix)) {
			continue
		}
		var request Request
		if err := json.Unmarshal(line, &request); err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		if strings.HasPrefix(request.UserAgent, userAgentPrefix) && !seen[request.ID] {
			seen[request.ID] = true
			requests = append(requests, request)
		}
	}
	return requests, nil
}

func (n *Node) auditPath() string { return n.path("log", "audit.log") }
