// Package simulation runs the agent's controller against a model of a node, in virtual time, through
// random pod lifecycles and outages. The model checks the safety list at each of the agent's calls,
// from what it knows to be true and not from what the agent was shown. It holds only tests.
package simulation
