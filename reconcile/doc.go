// Package reconcile decides what is wrong with a pod and what to do about it, by comparing the pod's
// API object with its state in the container runtime. It does no I/O and reads no clock: the time is an
// input, and every effect comes back as data.
//
// # Looking
//
// A caller that only looks at a pod fills in an [Input] with FromTimestamps set, and calls [Settle].
// Without access to the node, it sets Runtime.Unreadable to [UnreadableNoAccess], and gets the findings
// that the API alone shows.
//
// # Acting
//
// A caller that writes or acts has these duties. The safety of every remedy rests on them.
//
//  1. Decide about each pod serially, whenever it changes in the API or in the runtime, and at Decision.WakeAt.
//  2. Read the runtime before the pod. If a deletion caused what the runtime shows, the pod then shows the deletion.
//  3. Fetch the lookups that a decision needs, and decide again. [Settle] is that loop.
//  4. Carry Decision.Clocks into the next Input's History, together with your stops and failed remedies.
//  5. Before any effect, read the lookups, the runtime and the pod anew, past every cache, and carry out only the
//     decision that follows from those. Decision.Cover and Decision.Discard are the exception, and cannot wait.
//     Decision.Release need not, since it touches nothing of the kubelet's.
//  6. Tie every write to the pod's UID. Record each Event's Key once, and before the conditions are written.
//  7. Limit the rate of the remedies that are [Remedy.Disruptive].
//
// # Inside
//
// A podModel is a read-only view of the pod. Each rule in the table of rules.go looks at it in a ruleRun,
// which holds that rule's own clocks and lookups, and returns evidence. The judge turns evidence into a
// finding, and into a remedy once that is due and safe. Only the files messages*.go make words.
// [DecideNode] sums the pods' findings up for the node, and [Outlook] says what a pod without a finding waits for.
package reconcile
