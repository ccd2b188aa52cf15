package scene

import (
	"context"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/testagent"
)

// Steps that most stages share.
var (
	// Arranged comes when the slowest scenario has its fault in place. A fault that still holds
	// then is not merely a slow kubelet.
	Arranged = Step{Name: "arranged"}
	// AgentUp deploys the shipped manifests as they are. A scenario can await it on a stage whose
	// step is Deploy or RunProcess, too.
	AgentUp = Deploy(testagent.Options{})
	// Reboot cuts the node's power and starts it again.
	Reboot = Step{"reboot", func(ctx context.Context, s *Stage) error { return s.Node.Reboot(ctx) }}
	// Finale comes last: the moment to check that nothing more has happened.
	Finale = Step{Name: "finale"}
)

const agentUp = "start the agent"

// Deploy is AgentUp with a configuration or components.
func Deploy(options testagent.Options) Step {
	return Step{agentUp, func(ctx context.Context, s *Stage) error {
		agent, err := testagent.Deploy(ctx, s.Node, options)
		if err == nil {
			s.Agent = agent
		}
		return err
	}}
}

// RunProcess is AgentUp with the agent as a plain process.
func RunProcess(options testagent.ProcessOptions) Step {
	return Step{agentUp, func(ctx context.Context, s *Stage) error {
		agent, err := testagent.Run(ctx, s.Node, options)
		if err != nil {
			return err
		}
		s.Agent = agent
		return testagent.AwaitReady(ctx, agent)
	}}
}

// Stop kills a service.
func Stop(service node.Service) Step {
	return Step{"stop " + string(service), func(ctx context.Context, s *Stage) error { return s.Node.Stop(ctx, service) }}
}

// Start starts a stopped service.
func Start(service node.Service) Step {
	return Step{"start " + string(service), func(ctx context.Context, s *Stage) error { return s.Node.Start(ctx, service) }}
}

// Freeze suspends a service.
func Freeze(service node.Service) Step {
	return Step{"freeze " + string(service), func(_ context.Context, s *Stage) error { return s.Node.Freeze(service) }}
}

// Thaw undoes Freeze.
func Thaw(service node.Service) Step {
	return Step{"thaw " + string(service), func(_ context.Context, s *Stage) error { return s.Node.Thaw(service) }}
}

// After holds the scenarios back until the step has been taken.
func After(step Step, scenarios ...Scenario) []Scenario {
	var later []Scenario
	for _, scenario := range scenarios {
		later = append(later, Scenario{scenario.Name, func(s *Scene) {
			s.Await(step)
			scenario.Play(s)
		}})
	}
	return later
}

// Named returns the step under another name, for a stage that takes it twice.
func (s Step) Named(name string) Step {
	s.Name = name
	return s
}
